#pragma once

#include <optional>
#include <string>

#include "fakes/runtime/container.hpp"

namespace fauxlet::fakes::runtime {

/// Describes the failure of a container's program, with the end of its log.
ProgramFailed failure_of(const Container& container, std::string how, std::optional<int> code);

/// Describes an exit that the program has made by itself, if it is a failure. One that was asked to stop may end with
/// any code, as long as it does not panic.
std::optional<ProgramFailed> failure_of_exit(const Container& container, int code);

}  // namespace fauxlet::fakes::runtime
