#include <gmock/gmock.h>

#include <optional>
#include <set>

#include "fakes/apiserver/kind_rules.hpp"
#include "tests/fakes/apiserver/kinds/objects.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

TEST(PodRules, GrantGraceOnlyWhereAKubeletHasSomethingToStop) {
  struct Row {
    std::string_view pod;
    std::optional<std::int64_t> requested;
    std::int64_t granted;
  };
  constexpr std::string_view kBound = "{spec: {nodeName: n1, terminationGracePeriodSeconds: 30}}";
  for (const Row& row : {Row{kBound, std::nullopt, 30}, Row{kBound, 90, 90}, Row{kBound, 0, 0}, Row{kBound, -4, 1},
                         Row{"{spec: {terminationGracePeriodSeconds: 30}}", 90, 0},
                         Row{"{spec: {nodeName: n1}, status: {phase: Succeeded}}", 90, 0}}) {
    EXPECT_EQ(rules_for(kube::kPods).grace_period(*parse_yaml(row.pod), row.requested), row.granted) << row.pod;
  }
}

TEST(PodRules, ShareTheSpecAcrossAStatusWrite) {
  TestServer server;
  const Json before = create_pod(server, "default", "a")->body;
  Json changed = before;
  changed.set_at({"status", "phase"}, "Running");
  const Json after = write_object(server, kube::Verb::Update, changed, "status")->body;
  EXPECT_EQ(after["status"]["phase"], "Running");
  EXPECT_TRUE(after["spec"].shares(before["spec"]));
}

TEST(PodRules, LeaveADefaultedSpecShared) {
  TestServer server;
  const Json stored = create_pod(server, "default", "a", "hostNetwork: true")->body;
  Json again = stored;
  rules_for(kube::kPods).set_defaults(again, Json(), Features());
  EXPECT_TRUE(again["spec"].shares(stored["spec"]));
}

TEST(SelectableFields, HaveAValueWhenTheObjectLeavesThemOut) {
  EXPECT_EQ(rules_for(kube::kPods).field_value(Json::map(), "spec.hostNetwork"), "false");
  EXPECT_EQ(rules_for(kube::kPods).field_value(Json::map(), "spec.nodeName"), "");
  EXPECT_EQ(rules_for(kube::kNodes).field_value(Json::map(), "spec.unschedulable"), "false");
  EXPECT_EQ(rules_for(kube::kJobs).field_value(Json::map(), "status.successful"), "0");
  EXPECT_EQ(rules_for(kube::kEvents).field_value(*parse_yaml("{reportingComponent: a}"), "source"), "a");
}

Reply create_service(TestServer& server, const std::string& name, const std::string& spec) {
  return create_object(server, "{apiVersion: v1, kind: Service, metadata: {namespace: default, name: " + name +
                                   "}, spec: " + spec + "}");
}

TEST(ServiceRules, HandOutEachAddressOnce) {
  TestServer server;
  std::set<std::string> ips;
  std::set<std::int64_t> ports;
  // Enough for blind draws from the 2,768 node ports to collide.
  constexpr int kServices = 150;
  for (int index = 0; index < kServices; ++index) {
    const Json spec =
        create_service(server, "s" + std::to_string(index), "{type: NodePort, ports: [{port: 80}]}")->body["spec"];
    ips.insert(spec["clusterIP"].str());
    ports.insert(spec["ports"].item(0)["nodePort"].integer());
  }
  EXPECT_THAT(ips, testing::AllOf(testing::SizeIs(kServices), testing::Each(testing::StartsWith("10.96."))));
  EXPECT_THAT(ports, testing::AllOf(testing::SizeIs(kServices),
                                    testing::Each(testing::AllOf(testing::Ge(30000), testing::Le(32767)))));

  const Reply clash = create_service(server, "late", "{clusterIP: " + *ips.begin() + ", ports: [{port: 80}]}");
  ASSERT_FALSE(clash);
  EXPECT_THAT(clash.error().message, testing::HasSubstr("provided IP is already allocated"));
}

}  // namespace

}  // namespace fauxlet::fakes::apiserver
