#pragma once

#include <sys/types.h>

namespace fauxlet::fakes::runtime::sandbox {

/// Whether another program than this one traces the process or one of its descendants. This is asked of the machine's
/// /proc, because a container's own shows no tracer from outside its PID namespace.
bool is_under_debugger(pid_t process);

}  // namespace fauxlet::fakes::runtime::sandbox
