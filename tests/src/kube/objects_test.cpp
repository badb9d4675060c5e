#include <gmock/gmock.h>

#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/names.hpp"
#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::kube {
namespace {

Object object_from(std::string_view yaml) { return Object(*parse_yaml(yaml)); }

TEST(Quantities, TakeTheirCanonicalForm) {
  const std::pair<const char*, const char*> cases[] = {{"1.5Gi", "1536Mi"},
                                                       {"1024Mi", "1Gi"},
                                                       {"2000m", "2"},
                                                       {"0.5", "500m"},
                                                       {"1000", "1k"},
                                                       {"0.5Ki", "512"},
                                                       {"1.1Ki", "1126400m"},
                                                       {"12e6", "12e6"},
                                                       {"1e1", "10"},
                                                       {"-1500m", "-1500m"},
                                                       {"0.0000000001", "1n"},
                                                       {"0Gi", "0"},
                                                       {"1e-999999999999", "1e-9"}};
  for (const auto& [text, canonical] : cases) EXPECT_EQ(Quantity::parse(text)->str(), canonical) << text;
  for (const char* text : {"", "1 core", "1.2.3", "1KiB", "1K", "1e"}) EXPECT_FALSE(Quantity::parse(text)) << text;
}

TEST(Quantities, CompareByValueAndRoundAwayFromZero) {
  EXPECT_EQ(*Quantity::parse("16Gi"), *Quantity::parse("16384Mi"));
  EXPECT_LT(*Quantity::parse("17G"), *Quantity::parse("16Gi"));
  EXPECT_EQ(Quantity::parse("10m")->value(), 1);
  EXPECT_EQ(Quantity::parse("1e999999")->milli_value(), INT64_MAX);
  EXPECT_EQ((Quantity() + *Quantity::parse("1Gi") - *Quantity::parse("1Mi")).str(), "1023Mi");
}

TEST(Names, FollowKubernetesRules) {
  EXPECT_TRUE(is_dns_subdomain("gpu.example.com"));
  for (const char* name : {"", "a..b", "-a", "a.", "A"}) EXPECT_FALSE(is_dns_subdomain(name)) << name;
  EXPECT_FALSE(is_dns_label(std::string(64, 'a')));
  EXPECT_TRUE(is_extended_resource("example.com/GPU_1"));
  for (const char* name : {"cpu", "kubernetes.io/x", "requests.example.com/x", "a/b/c"})
    EXPECT_FALSE(is_extended_resource(name)) << name;
}

TEST(Selectors, ReadTheTextTheyWrite) {
  const Json labels = *parse_yaml("{size: small, floor: '12'}");
  const std::pair<const char*, bool> cases[] = {{"", true},
                                                {"size==small", true},
                                                {"size!=small", false},
                                                {"hot!=x", true},
                                                {"size in (big, small),!hot", true},
                                                {"floor<100,floor>12", false},
                                                {"size notin (big),floor", true}};
  for (const auto& [text, selected] : cases) {
    EXPECT_EQ(LabelSelector::parse(LabelSelector::parse(text)->str())->matches(labels), selected) << text;
  }
  for (const char* text : {"size in big", "a=b,", "floor<tall", "a b", "=x"})
    EXPECT_FALSE(LabelSelector::parse(text)) << text;
}

TEST(Selectors, NullSelectsNothingAndEmptyEverything) {
  EXPECT_FALSE(LabelSelector::from_json(Json()).matches(Json()));
  EXPECT_FALSE(LabelSelector::parse(LabelSelector::from_json(Json()).str())->matches(Json()));
  EXPECT_TRUE(LabelSelector::from_json(Json::map()).matches(Json()));
}

TEST(Selectors, FieldTermsMayBeEmptyNegatedOrEscaped) {
  const auto terms = *parse_field_selector(R"(spec.nodeName=,phase!=Failed,name==a\,b)");
  EXPECT_THAT(terms, testing::ElementsAre(testing::FieldsAre("spec.nodeName", "", false),
                                          testing::FieldsAre("phase", "Failed", true),
                                          testing::FieldsAre("name", "a,b", false)));
  EXPECT_FALSE(parse_field_selector("nonsense"));
}

TEST(Pods, RequestTheirPeakCountingSidecarsThroughout) {
  const Pod pod = object_from(R"(
spec:
  overhead: {cpu: 10m}
  initContainers:
    - {restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Mi}}}
    - {resources: {requests: {cpu: 3}}}
  containers: [{resources: {requests: {cpu: 2, memory: 2Mi}}}])");
  EXPECT_EQ(pod.requests().at("cpu").str(), "4010m");
  EXPECT_EQ(pod.requests().at("memory").str(), "3Mi");
}

TEST(Pods, NameEachClaimOnce) {
  const Pod pod = object_from(R"(
spec:
  resourceClaims:
    - {name: a, resourceClaimName: shared}
    - {name: b, resourceClaimName: shared}
    - {name: made, resourceClaimTemplateName: t}
    - {name: pending, resourceClaimTemplateName: t}
status:
  resourceClaimStatuses: [{name: made, resourceClaimName: made-x}]
  extendedResourceClaimStatus: {resourceClaimName: extended})");
  EXPECT_THAT(pod.claim_names(), testing::ElementsAre("shared", "made-x", "extended"));
  EXPECT_EQ(pod.claims().back().state, PodClaim::State::NotGenerated);
}

TEST(Nodes, AreBarredOnlyByHardTaintsThatNothingTolerates) {
  const Node node = object_from(
      "spec: {taints: [{key: slow, effect: PreferNoSchedule}, {key: team, value: red, effect: NoSchedule}]}");
  EXPECT_EQ(node.barring_taint(*parse_yaml("[{key: team, value: blue}]"))["key"], "team");
  EXPECT_TRUE(node.barring_taint(*parse_yaml("[{operator: Exists}]")).is_null());
}

TEST(Nodes, MatchByNameButNeverAnEmptyTerm) {
  const Node node = object_from("metadata: {name: n1}");
  EXPECT_TRUE(node.matches_selector(selector_for_node("n1")));
  EXPECT_FALSE(node.matches_selector(selector_for_node("n2")));
  EXPECT_FALSE(node.matches_term(Json::map()));
}

TEST(Conditions, KeepTheirTimeUntilTheirStatusChanges) {
  const auto ready = [](const char* status, const char* reason) {
    return Json::map({{"type", "Ready"}, {"status", status}, {"reason", reason}});
  };
  Json status;
  EXPECT_TRUE(set_condition(status, ready("False", "a"), Time(1s)));
  EXPECT_FALSE(set_condition(status, ready("False", "a"), Time(2s)));
  EXPECT_TRUE(set_condition(status, ready("False", "b"), Time(3s)));
  EXPECT_EQ(status["conditions"].item(0)["lastTransitionTime"], format_time(Time(1s)));
  EXPECT_TRUE(set_condition(status, ready("True", "b"), Time(4s)));
  EXPECT_EQ(status["conditions"].item(0)["lastTransitionTime"], format_time(Time(4s)));
}

}  // namespace
}  // namespace fauxlet::kube
