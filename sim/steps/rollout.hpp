#pragma once

#include <string_view>

#include "sim/run/runner.hpp"

namespace fauxlet::sim {

bool is_workload(const Json& manifest);

/// Waits until a Deployment, DaemonSet or StatefulSet has all its pods, new and available. Otherwise it fails the step
/// with what their containers last said. `whose` names the system or release.
void await_rollout(Runner& runner, const kube::Object& workload, std::string_view whose, Duration limit);

}  // namespace fauxlet::sim
