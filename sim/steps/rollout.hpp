#pragma once

#include <string_view>

#include "sim/run/stage.hpp"

namespace fauxlet::sim {

bool is_workload(const Json& manifest);

/// Waits until a Deployment or DaemonSet has all its pods, new and available. Otherwise it fails the step with what
/// their containers last said. `whose` names the system or release.
void await_rollout(Stage& stage, const kube::Object& workload, std::string_view whose, Duration limit);

}  // namespace fauxlet::sim
