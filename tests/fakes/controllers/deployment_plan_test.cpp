#include "fakes/controllers/deployment/deployment_plan.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "fakes/controllers/deployment/deployment_status.hpp"
#include "fauxlet/core/random.hpp"
#include "tests/fakes/controllers/objects.hpp"

namespace fauxlet::fakes::controllers {
namespace {

Deployment rolling(std::int64_t size, const Json& surge, const Json& unavailable) {
  kube::Object deployment = object(
      "{metadata: {name: web}, spec: {progressDeadlineSeconds: 600, strategy: {type: RollingUpdate}, template: {spec: "
      "new}}}");
  deployment.edit().set_at({"spec", "replicas"}, size);
  deployment.edit().set_at({"spec", "strategy", "rollingUpdate"},
                           Json::map({{"maxSurge", surge}, {"maxUnavailable", unavailable}}));
  return deployment;
}

kube::Object replica_set(const std::string& version, std::int64_t size, std::int64_t available) {
  kube::Object made(kube::kReplicaSets, {"default", version});
  made.edit().set("spec", Json::map({{"replicas", size}, {"template", Json::map({{"spec", version}})}}));
  made.edit().set("status", Json::map({{"replicas", size}, {"availableReplicas", available}}));
  return made;
}

std::int64_t size_after(const std::vector<Resize>& steps, const std::string& version, std::int64_t before) {
  const auto step = std::ranges::find(steps, version, [](const Resize& each) { return each.replica_set.name(); });
  return step == steps.end() ? before : step->size;
}

TEST(DeploymentPlan, RoundsSurgeUpAndUnavailabilityDown) {
  EXPECT_EQ(rolling(10, "25%", "25%").most_pods(), 13);
  EXPECT_EQ(rolling(10, "25%", "25%").fewest_available(), 8);
  EXPECT_EQ(rolling(3, 0, "10%").fewest_available(), 2);
}

TEST(DeploymentPlan, EveryRolloutEndsAndKeepsItsBounds) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const auto size = static_cast<std::int64_t>(1 + random.below(12));
    const std::size_t surge = random.below(4);
    const Deployment deployment = rolling(size, surge, random.below(4));
    std::int64_t old = size;
    std::int64_t fresh = 0;
    std::int64_t ready = 0;
    for (int step = 0; step < 500 && (old > 0 || ready < size); ++step) {
      const auto steps = plan_rollout({deployment, {replica_set("old", old, old), replica_set("new", fresh, ready)}});
      old = size_after(steps, "old", old);
      fresh = size_after(steps, "new", fresh);
      ASSERT_LE(old + fresh, deployment.most_pods());
      ASSERT_GE(old + ready, deployment.fewest_available());
      if (ready < fresh && random.chance(0.5)) ++ready;
    }
    EXPECT_EQ(old, 0);
    EXPECT_EQ(ready, size);
  }
}

TEST(DeploymentPlan, SharesANewSizeOutInProportion) {
  const Lineage before(rolling(10, 3, 2), {});
  const Lineage after(rolling(15, 3, 2),
                      {before.resized(replica_set("old", 8, 8), 8), before.resized(replica_set("new", 5, 0), 5)});
  ASSERT_TRUE(was_rescaled(after));
  EXPECT_EQ(size_after(plan_scaling(after), "old", 8), 11);
  EXPECT_EQ(size_after(plan_scaling(after), "new", 5), 7);
}

TEST(DeploymentPlan, HistoryThatStillHasPodsOutlivesTheLimit) {
  Deployment deployment = rolling(1, 1, 0);
  deployment.edit().set_at({"spec", "revisionHistoryLimit"}, 1);
  const Lineage lineage(deployment, {replica_set("a", 1, 1), replica_set("b", 0, 0), replica_set("c", 0, 0)});
  EXPECT_THAT(names_of(expired_history(lineage)), testing::ElementsAre("b"));
}

TEST(DeploymentProgress, RunsOutOnlyAfterTheDeadline) {
  Deployment deployment = rolling(2, 1, 0);
  const auto reason_at = [&](Time now) {
    const Lineage lineage(deployment, {replica_set("new", 2, 1)});
    DeploymentStatus status(deployment, now);
    status.count(lineage);
    status.judge_progress(lineage);
    deployment.edit().set("status", status.json());
    return deployment.condition("Progressing")["reason"].str();
  };
  EXPECT_EQ(reason_at(kNow), "ReplicaSetUpdated");
  EXPECT_EQ(reason_at(kNow + 599s), "ReplicaSetUpdated");
  EXPECT_EQ(reason_at(kNow + 601s), "ProgressDeadlineExceeded");
}

}  // namespace
}  // namespace fauxlet::fakes::controllers
