#pragma once

#include "fakes/scheduler/placement/preemption.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// Marks each of the nomination's victims as preempted, and deletes it with its own grace period.
Task<Result<>> evict_victims(Executor& executor, kube::Client& api, kube::EventRecorder& events, kube::Pod preemptor,
                             Nomination nomination);

bool is_being_preempted(const kube::Pod& pod);

}  // namespace fauxlet::fakes::scheduler
