#include <gmock/gmock.h>

#include "tests/fakes/apiserver/kinds/objects.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kTeamNamespace = "{apiVersion: v1, kind: Namespace, metadata: {name: team}}";

TEST(NamespaceLifeCycle, KeepsTheSystemsNamespaces) {
  TestServer server;
  const Reply reply =
      write_object(server, kube::Verb::Delete, kube::Object(kube::kNamespaces, {"", "kube-system"}).json());
  ASSERT_FALSE(reply);
  EXPECT_EQ(reply.error().message, R"(namespaces "kube-system" is forbidden: this namespace may not be deleted)");
}

TEST(NamespaceLifeCycle, LetsATerminatingNamespaceChangeButNotGrow) {
  TestServer server;
  const Json home = create_object(server, kTeamNamespace)->body;
  Json pod = create_pod(server, "team", "a")->body;
  ASSERT_TRUE(write_object(server, kube::Verb::Delete, home));

  const Reply late = create_pod(server, "team", "b");
  ASSERT_FALSE(late);
  EXPECT_TRUE(late.error().has_cause("NamespaceTerminating"));
  EXPECT_TRUE(write_object(server, kube::Verb::Update, pod.set_at({"metadata", "labels", "a"}, "b")));
}

TEST(PriorityAdmission, AppliesTheOneDefaultClass) {
  TestServer server;
  const auto create_default = [&](const std::string& name) {
    return create_object(server, "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: " + name +
                                     "}, value: 7, globalDefault: true, preemptionPolicy: Never}");
  };
  ASSERT_TRUE(create_default("usual"));
  const Json spec = create_pod(server, "default", "a")->body["spec"];
  EXPECT_EQ(spec["priorityClassName"], "usual");
  EXPECT_EQ(spec["priority"], Json(7));
  EXPECT_EQ(spec["preemptionPolicy"], "Never");
  EXPECT_THAT(create_default("rival").error().message, HasSubstr("usual is already marked as default"));
}

TEST(PodSecurityAdmission, WarnsOfPodsThatPredateALevelAndLeavesThemBe) {
  TestServer server;
  Json home = create_object(server, kTeamNamespace)->body;
  Json pod = create_pod(server, "team", "a", "hostPID: true")->body;
  ASSERT_TRUE(create_pod(server, "team", "b", "hostIPC: true"));
  ASSERT_TRUE(create_pod(server, "team", "plain"));

  home.set_at({"metadata", "labels", "pod-security.kubernetes.io/enforce"}, "baseline");
  EXPECT_THAT(
      write_object(server, kube::Verb::Update, home)->warnings,
      ElementsAre(R"(existing pods in namespace "team" violate the new PodSecurity enforce level "baseline:latest")",
                  "a (and 1 other pod): host namespaces"));

  pod = write_object(server, kube::Verb::Update, pod.set_at({"metadata", "labels", "a"}, "b"))->body;
  pod.edit_at({"spec", "containers"}).edit_items()[0].set("image", "other");
  EXPECT_THAT(write_object(server, kube::Verb::Update, pod).error().message, HasSubstr("violates PodSecurity"));
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
