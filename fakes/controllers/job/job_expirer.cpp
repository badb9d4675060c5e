#include "fakes/controllers/job/job_expirer.hpp"

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/job/job.hpp"

namespace fauxlet::fakes::controllers {

JobExpirer::JobExpirer(Context& context)
    : Controller(context, "ttl-after-finished-controller", 4), jobs_(context.caches.of(kube::kJobs)) {
  queue.follow(jobs_);
}

Task<Outcome> JobExpirer::reconcile(Key key) {
  set_deadline(key, std::nullopt);
  const Job job = jobs_.get(key);
  const Json& seconds = job.spec()["ttlSecondsAfterFinished"];
  const std::optional<Time> ended = parse_time(job.ending()["lastTransitionTime"].str());
  if (!ended || seconds.is_null() || job.deleting()) co_return Outcome::done();
  const Time now = executor.now();
  const Duration early = std::clamp(*ended, Time(), now) + from_seconds(seconds.integer()) - now;
  if (early > 0s) {
    set_deadline(key, early);
    co_return Outcome::done();
  }

  const kube::DeleteOptions options{
      .propagation = "Foreground", .uid = job.uid(), .resource_version = job.resource_version()};
  const auto removed = co_await api.remove(kube::kJobs, key, options);
  co_return unless_gone(removed);
}

}  // namespace fauxlet::fakes::controllers
