#pragma once

#include "fakes/platform/platform.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::fakes::scheduler {

/// Binds the pods of `default-scheduler` to nodes and allocates their claims. Never ends; all of its state is in
/// its frame.
Task<> run_scheduler(Platform& platform, Executor& executor, kube::Client& api);

}  // namespace fauxlet::fakes::scheduler
