#include "fakes/controllers/job/job_pod_untracker.hpp"

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/job/job.hpp"

namespace fauxlet::fakes::controllers {
namespace {

bool still_counts(const Job& job) {
  return job && (job.managed_elsewhere() || (!job.deleting() && job.ending().is_null()));
}

Key job_key_of(const Object& pod) { return {pod.ns(), pod.controller()["name"].str()}; }

}  // namespace

Task<ApiResult<>> untrack_pod(kube::Client& api, Object pod) {
  const Json metadata =
      Json::map({{"$deleteFromPrimitiveList/finalizers", Json::list({kTrackingFinalizer})}, {"uid", pod.uid()}});
  const Json patch = Json::map({{"metadata", metadata}});
  const auto patched = co_await api.patch(kube::kPods, pod.key(), kube::PatchType::Strategic, patch);
  co_return unless_gone(patched);
}

JobPodUntracker::JobPodUntracker(Context& context)
    : Controller(context, "job-controller", 16),
      jobs_(context.caches.of(kube::kJobs)),
      pods_(context.caches.of(kube::kPods)) {
  pods_.on_change([this](const Object&, const Object& after) {
    if (seems_abandoned(after)) queue.add(after.key());
  });
  jobs_.on_change([this](const Object& before, const Object& after) {
    if (!before || still_counts(after)) return;
    for (const Object& pod : pods_.controlled_by(before.uid())) queue.add(pod.key());
  });
}

bool JobPodUntracker::seems_abandoned(const Object& pod) const {
  if (!pod.has_finalizer(kTrackingFinalizer)) return false;
  const Object job = jobs_.get(job_key_of(pod));
  return !still_counts(job) || !pod.controlled_by(job);
}

Task<Outcome> JobPodUntracker::reconcile(Key key) {
  const Object pod = pods_.get(key);
  if (!seems_abandoned(pod)) co_return Outcome::done();
  const Json& owner = pod.controller();
  if (!owner.is_null()) {
    if (owner["kind"] != kube::kJobs.kind) co_return Outcome::done();
    const auto job = co_await read_live(api, kube::kJobs, job_key_of(pod), owner["uid"].str());
    if (!job || still_counts(*job)) co_return job;
  }
  co_return co_await untrack_pod(api, pod);
}

}  // namespace fauxlet::fakes::controllers
