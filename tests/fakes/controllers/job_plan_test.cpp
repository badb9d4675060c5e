#include "fakes/controllers/job/job_plan.hpp"

#include <gmock/gmock.h>

#include "fakes/controllers/job/job_policies.hpp"
#include "tests/fakes/controllers/objects.hpp"

namespace fauxlet::fakes::controllers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Job job_with(const std::string& spec) { return object("{metadata: {name: work}, spec: " + spec + "}"); }

TestPod tracked(const std::string& name, int index = 0) {
  return TestPod(name)
      .with({"metadata", "finalizers"}, Json::list({kTrackingFinalizer}))
      .with({"metadata", "annotations", "batch.kubernetes.io/job-completion-index"}, std::to_string(index));
}

/// Plans a pass, and stores its status.
JobPlan pass(Job& job, const std::vector<kube::Pod>& pods) {
  JobPlan plan = plan_job(job, pods, Time(), kNow);
  job.edit().set("status", plan.status);
  return plan;
}

TEST(JobPlanning, CountsAPodOnceHoweverLongItsFinalizerShows) {
  Job job = job_with("{completions: 2}");
  for (int repeat = 0; repeat < 3; ++repeat) {
    EXPECT_THAT(names_of(pass(job, {tracked("a").exited(0), tracked("b")}).untrack), ElementsAre("a"));
    EXPECT_FALSE(job.status().has("succeeded"));
  }
  for (int repeat = 0; repeat < 3; ++repeat) {
    EXPECT_THAT(pass(job, {TestPod("a").exited(0), tracked("b")}).create, IsEmpty());
    EXPECT_EQ(job.status()["succeeded"], Json(1));
  }
}

TEST(JobPlanning, FailsOnlyWhenItsPodsHaveEnded) {
  Job job = job_with("{parallelism: 2, backoffLimit: 0}");
  EXPECT_THAT(names_of(pass(job, {tracked("a").exited(1), tracked("b")}).remove), ElementsAre("b"));
  pass(job, {TestPod("a").exited(1), TestPod("b").terminating()});
  EXPECT_TRUE(job.condition_is_true("FailureTarget"));
  EXPECT_TRUE(job.ending().is_null());
  pass(job, {TestPod("a").exited(1)});
  EXPECT_EQ(job.ending()["reason"], "BackoffLimitExceeded");
  EXPECT_EQ(job.status()["failed"], Json(2));
}

TEST(JobPlanning, TheReplacementPolicyDecidesWhetherATerminatingPodHoldsItsPlace) {
  Job eager = job_with("{backoffLimit: 6}");
  Job patient = job_with("{backoffLimit: 6, podReplacementPolicy: Failed}");
  EXPECT_EQ(pass(eager, {tracked("a").terminating()}).create.size(), 1U);
  EXPECT_THAT(pass(patient, {tracked("a").terminating()}).create, IsEmpty());
}

TEST(JobPlanning, AWorkQueueStartsNoPodAfterASuccess) {
  Job job = job_with("{parallelism: 3}");
  const JobPlan plan = pass(job, {tracked("a").exited(0), tracked("b")});
  EXPECT_THAT(plan.create, IsEmpty());
  EXPECT_THAT(plan.remove, IsEmpty());
  EXPECT_FALSE(job.condition_is_true("SuccessCriteriaMet"));
}

TEST(JobPlanning, RemovesTheYoungerPodOfAnIndex) {
  Job job = job_with("{completionMode: Indexed, completions: 3, parallelism: 3}");
  EXPECT_THAT(names_of(pass(job, {tracked("a", 1), tracked("b", 1).aged(1s), tracked("c", 7)}).remove),
              testing::UnorderedElementsAre("b", "c"));
}

TEST(JobPlanning, AnIndexBacksOffAloneAndKeepsItsRecord) {
  Job job =
      job_with("{completionMode: Indexed, completions: 2, parallelism: 2, backoffLimit: 99, backoffLimitPerIndex: 1}");
  const JobPlan plan = pass(job, {tracked("a", 0).exited(1)});
  EXPECT_THAT(plan.untrack, IsEmpty());
  EXPECT_EQ(plan.retry, 10s);
  ASSERT_EQ(plan.create.size(), 1U);
  EXPECT_EQ(job.index_of(plan.create.front()), 1);
}

TEST(JobBackOff, DoublesUpToTenMinutesAndEndsWithASuccess) {
  const Job job = job_with("{}");
  FailureStreak streak;
  for (const Duration wanted : {10s, 20s, 40s, 80s, 160s, 320s, 600s, 600s}) {
    const TestPod pod = tracked(format_time(streak.next_try())).exited(1);
    streak.observe(job, pod);
    streak.observe(job, pod);
    EXPECT_EQ(streak.next_try() - kNow, wanted);
  }
  streak.observe(job, tracked("good").exited(0));
  EXPECT_LT(streak.next_try(), kNow);
}

TEST(JobIndexes, RunsOfThreeBecomeRanges) {
  EXPECT_EQ(format_indexes({0, 1, 3, 4, 5, 9}), "0,1,3-5,9");
  EXPECT_THAT(parse_indexes("0,,x,3-9", 5), ElementsAre(0, 3, 4));
}

}  // namespace
}  // namespace fauxlet::fakes::controllers
