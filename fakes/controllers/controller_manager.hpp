#pragma once

#include "fakes/platform/platform.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::fakes::controllers {

/// One life of kube-controller-manager. It never ends, and all of its state is in this frame.
Task<> run_controller_manager(Platform& platform, Executor& executor, kube::Client& api);

}  // namespace fauxlet::fakes::controllers
