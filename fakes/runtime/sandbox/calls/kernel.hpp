#pragma once

#include <functional>
#include <string>

#include "fakes/runtime/sandbox/system_calls.hpp"
#include "fauxlet/core/cpu_set.hpp"

namespace fauxlet::fakes::runtime::sandbox {

CallHandler answer_uname(const std::string& release, const std::string& hostname);

/// Threads are told that they run on the container's cpuset, and may narrow that. This machine still runs them wherever
/// it likes.
CallHandlers answer_affinity(int node_cpus, std::function<CpuSet()> cpuset);

}  // namespace fauxlet::fakes::runtime::sandbox
