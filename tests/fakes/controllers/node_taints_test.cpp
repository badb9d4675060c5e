#include "fakes/controllers/nodes/node_taints.hpp"

#include <gmock/gmock.h>

#include "fakes/controllers/eviction/evictor.hpp"
#include "tests/fakes/controllers/objects.hpp"

namespace fauxlet::fakes::controllers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<kube::Object> nodes_reporting(const std::vector<std::string>& readiness) {
  std::vector<kube::Object> nodes;
  for (const std::string& status : readiness) {
    kube::Object node(kube::kNodes, {"", "n" + std::to_string(nodes.size() + 1)});
    kube::set_condition(node.edit().edit("status"), Json::map({{"type", "Ready"}, {"status", status}}), kNow);
    nodes.push_back(node);
  }
  return nodes;
}

TEST(NodeTaints, ConditionsChangeOnlyTheirOwnTaints) {
  kube::Node node = nodes_reporting({"Unknown"}).front();
  node.edit().set(
      "spec",
      yaml("{taints: [{key: own, effect: NoSchedule}, {key: node.kubernetes.io/not-ready, effect: NoSchedule}]}"));
  const kube::Node tainted = with_condition_taints(node, kNow);
  ASSERT_EQ(tainted.taints().size(), 2U);
  EXPECT_EQ(tainted.taints()[0]["key"], "own");
  EXPECT_EQ(tainted.taints()[1]["key"], "node.kubernetes.io/unreachable");
  EXPECT_EQ(with_condition_taints(tainted, kNow + 1h), tainted);
}

TEST(NodeTaints, OneNodeOfAZoneIsTaintedEveryTenSeconds) {
  ZoneClocks clocks;
  const OutagePlan plan = plan_outage_taints(nodes_reporting({"True", "Unknown", "False"}), clocks, kNow);
  EXPECT_THAT(names_of(plan.updates), ElementsAre("n2"));
  EXPECT_EQ(plan.next, 10s);
}

TEST(NodeTaints, ASmallZoneThatIsMostlyDownIsLeftAlone) {
  ZoneClocks clocks;
  const OutagePlan plan = plan_outage_taints(nodes_reporting({"True", "False", "False", "False"}), clocks, kNow);
  EXPECT_THAT(plan.updates, IsEmpty());
  EXPECT_FALSE(plan.next);
}

TEST(NodeTaints, TheTaintsGoWhenEveryNodeIsDown) {
  ZoneClocks clocks;
  std::vector<kube::Object> nodes = nodes_reporting({"Unknown", "Unknown"});
  nodes[1].edit().set("spec", yaml("{taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}"));
  const OutagePlan plan = plan_outage_taints(nodes, clocks, kNow);
  ASSERT_THAT(names_of(plan.updates), ElementsAre("n2"));
  EXPECT_THAT(plan.updates.front().taints().size(), 0U);
}

TEST(NodeTaints, TheFirstMatchingTolerationSetsThePatience) {
  const Json taint = yaml("{key: drain, effect: NoExecute}");
  EXPECT_EQ(patience(yaml("[{key: other, operator: Exists}]"), taint), 0s);
  EXPECT_EQ(patience(yaml("[{operator: Exists, tolerationSeconds: 7}, {operator: Exists}]"), taint), 7s);
  EXPECT_EQ(patience(yaml("[{operator: Exists, tolerationSeconds: -7}]"), taint), 0s);
  EXPECT_EQ(patience(yaml("[{operator: Exists}]"), taint), std::nullopt);
}

}  // namespace
}  // namespace fauxlet::fakes::controllers
