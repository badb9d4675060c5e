#include "fakes/controllers/daemonset/daemon_plan.hpp"

#include <gmock/gmock.h>

#include "tests/fakes/controllers/objects.hpp"

namespace fauxlet::fakes::controllers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class DaemonPlanTest : public testing::Test {
 protected:
  DaemonPlanTest() {
    for (const char* name : {"n1", "n2", "n3"}) nodes.emplace_back(kube::kNodes, kube::Key{"", name});
  }

  static TestPod current(const std::string& name, std::string_view node) {
    return TestPod(name, node).with({"metadata", "labels", kRevisionHashLabel}, "now");
  }
  void roll(std::string_view limits) {
    daemon_set.edit().set_at({"spec", "updateStrategy", "rollingUpdate"}, yaml(limits));
  }
  DaemonPlan plan(const std::vector<kube::Object>& pods) const {
    return plan_daemon_set(daemon_set, DaemonPod(daemon_set, "now"), nodes, pods, {}, kNow);
  }

  kube::Object daemon_set = object("{metadata: {name: agent}, spec: {updateStrategy: {type: RollingUpdate}}}");
  std::vector<kube::Object> nodes;
};

TEST_F(DaemonPlanTest, FillsVacantNodesButWaitsForATerminatingPod) {
  EXPECT_THAT(plan({current("a", "n1"), current("b", "n2").terminating()}).create_on, ElementsAre("n3"));
}

TEST_F(DaemonPlanTest, KeepsTheOldestOfDuplicatesEvenIfOutdated) {
  const DaemonPlan next = plan({current("a", "n1").aged(1min), TestPod("b", "n1"), current("c", "n1").aged(1s)});
  EXPECT_THAT(names_of(next.remove), ElementsAre("a", "c"));
}

TEST_F(DaemonPlanTest, AnUnboundPodHoldsItsNodeAndGoesWithIt) {
  const DaemonPod wanted(daemon_set, "now");
  const DaemonPlan next = plan({wanted.for_node("n1"), wanted.for_node("gone")});
  EXPECT_THAT(next.create_on, ElementsAre("n2", "n3"));
  ASSERT_EQ(next.remove.size(), 1U);
  EXPECT_EQ(target_node(next.remove.front()), "gone");
}

TEST_F(DaemonPlanTest, NoScheduleSparesAPodAndNoExecuteDoesNot) {
  nodes[0].edit().set_at({"spec", "taints"}, yaml("[{key: a, effect: NoSchedule}]"));
  nodes[1].edit().set_at({"spec", "taints"}, yaml("[{key: a, effect: NoExecute}]"));
  const DaemonPlan next = plan({current("a", "n1"), current("b", "n2"), current("c", "n3")});
  EXPECT_THAT(names_of(next.remove), ElementsAre("b"));
  EXPECT_EQ(next.status["numberMisscheduled"], Json(2));
  EXPECT_EQ(next.status["desiredNumberScheduled"], Json(1));
}

TEST_F(DaemonPlanTest, RoundsMaxUnavailableUpAndCountsUnreadyPodsAgainstIt) {
  roll("{maxUnavailable: 34%}");
  EXPECT_THAT(names_of(plan({TestPod("a", "n1"), TestPod("b", "n2"), TestPod("c", "n3").unready()}).remove),
              ElementsAre("c", "a"));
}

TEST_F(DaemonPlanTest, WaitsForMinReadySeconds) {
  daemon_set.edit().set_at({"spec", "minReadySeconds"}, 30);
  const DaemonPlan next = plan({current("a", "n1").aged(10s), TestPod("b", "n2"), TestPod("c", "n3")});
  EXPECT_THAT(next.remove, IsEmpty());
  EXPECT_EQ(next.recheck, 20s);
}

TEST_F(DaemonPlanTest, SurgesWithinTheLimitExceptBesideAnUnreadyPod) {
  roll("{maxSurge: 1}");
  const DaemonPlan next =
      plan({TestPod("a", "n1"), current("a2", "n1").unready(), TestPod("b", "n2"), TestPod("c", "n3").unready()});
  EXPECT_THAT(next.create_on, ElementsAre("n3"));
  EXPECT_THAT(next.remove, IsEmpty());
}

TEST_F(DaemonPlanTest, AFailedPodGoesBeforeItsSuccessorComes) {
  const DaemonPlan next = plan({current("a", "n1").exited(1), current("b", "n2"), current("c", "n3")});
  EXPECT_THAT(names_of(next.finished), ElementsAre("a"));
  EXPECT_THAT(next.create_on, IsEmpty());
}

}  // namespace
}  // namespace fauxlet::fakes::controllers
