#pragma once

#include <optional>
#include <vector>

#include "fakes/controllers/job/job.hpp"

namespace fauxlet::fakes::controllers {

struct JobPlan {
  std::vector<kube::Pod> create;
  /// As it is before `create`. It must be stored before the rest is done, so that no pod goes uncounted.
  Json status;
  /// Pods that are to lose the tracking finalizer.
  std::vector<kube::Pod> untrack;
  std::vector<kube::Pod> remove;
  /// How long until the Job's deadline, and until its back-off ends.
  std::optional<Duration> deadline;
  std::optional<Duration> retry;
};

/// A pod that has ended is counted once, in three steps: its UID is listed in `uncountedTerminatedPods`, it loses
/// its finalizer, and when that shows it moves from the list to a counter. `job` must be the latest version.
JobPlan plan_job(const Job& job, const std::vector<kube::Pod>& pods, Time next_try, Time now);

}  // namespace fauxlet::fakes::controllers
