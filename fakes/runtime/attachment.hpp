#pragma once

#include <memory>

#include "fakes/platform/container_streams.hpp"
#include "fakes/runtime/container.hpp"

namespace fauxlet::fakes::runtime {

namespace sandbox {
class Console;
}

/// Joins a client to what a container prints from now on. `console` is empty for one without an outside program, which
/// takes no input.
std::unique_ptr<ExecSession> attach_to(Container& container, std::weak_ptr<sandbox::Console> console,
                                       ExecRequest request);

}  // namespace fauxlet::fakes::runtime
