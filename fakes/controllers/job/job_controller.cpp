#include "fakes/controllers/job/job_controller.hpp"

#include <utility>
#include <vector>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/job/job_pod_untracker.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kJobBackedOff("controllers/job-backed-off", "A Job waited before replacing a pod that had failed");

/// Users see this: a deleted pod that exits with 0 within it has succeeded, not failed.
constexpr Duration kJobBatchPeriod = 1s;

bool is_under_way(const Job& job) {
  return job && !job.deleting() && job.ending().is_null() && !job.managed_elsewhere();
}

}  // namespace

JobController::JobController(Context& context)
    : Controller(context, "job-controller", 16),
      jobs_(context.caches.of(kube::kJobs)),
      control_(context, queue, events, kube::kJobs),
      pods_(context, queue, kube::kJobs, kube::kPods, kJobBatchPeriod) {
  jobs_.on_change([this](const Object& before, const Object& after) {
    if (is_under_way(after)) return;
    streaks_by_uid_.erase(before.uid());
    set_deadline(before.key(), std::nullopt);
  });
}

Task<Outcome> JobController::reconcile(Key key) {
  const Job cached = jobs_.get(key);
  if (!is_under_way(cached)) co_return Outcome::done();
  // The status is the only record of pods that have lost their finalizer, so a stale one would run them again.
  const auto live = co_await read_live(api, kube::kJobs, key, cached.uid());
  if (!live || !is_under_way(*live)) co_return live;
  const Job job = *live;
  const auto caught_up = co_await control_.caught_up(job);
  if (!caught_up || !*caught_up) co_return caught_up;
  const auto gathered = co_await pods_.gather(job);
  if (!gathered) co_return gathered;

  const std::vector<kube::Pod> pods(gathered->begin(), gathered->end());
  FailureStreak& streak = streaks_by_uid_[job.uid()];
  for (const kube::Pod& pod : pods) streak.observe(job, pod);
  JobPlan plan = plan_job(job, pods, streak.next_try(), executor.now());
  set_deadline(key, plan.deadline);
  if (plan.retry) {
    executor.reach(kJobBackedOff);
    queue.add_after(key, *plan.retry, Wait::Retry);
  }
  co_return co_await carry_out(job, std::move(plan));
}

Task<ApiResult<>> JobController::carry_out(Job job, JobPlan plan) {
  const auto created = co_await control_.create(job, plan.create);
  if (created) set_count(plan.status, "active", plan.status["active"].integer() + std::ssize(plan.create));
  const auto written = co_await write_status(api, kube::kJobs, job, plan.status);
  if (!written) co_return unless_gone(written);
  announce(job, *written);

  std::vector<Task<ApiResult<>>> untrackings;
  for (const kube::Pod& pod : plan.untrack) untrackings.push_back(untrack_pod(api, pod));
  const auto untracked = co_await all_of(executor, std::move(untrackings));
  if (!untracked) co_return untracked;
  const auto removed = co_await control_.remove(job, std::move(plan.remove));
  co_return created ? removed : created;
}

void JobController::announce(const Job& before, const Job& after) {
  const bool suspended = after.condition_is_true("Suspended");
  if (suspended != before.condition_is_true("Suspended")) {
    events.normal(after, suspended ? "Suspended" : "Resumed", suspended ? "Job suspended" : "Job resumed");
  }
  const Json& ending = after.ending();
  if (ending["type"] == "Complete") events.normal(after, "Completed", "Job completed");
  if (ending["type"] == "Failed") events.warning(after, ending["reason"].str(), ending["message"].str());
}

}  // namespace fauxlet::fakes::controllers
