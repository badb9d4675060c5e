#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/runtime/outside_program.hpp"
#include "fakes/runtime/state.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// The paths that a command may mean in a container with this PATH, in order.
std::vector<std::string> places_of(const std::string& command, std::string_view search_path);

/// Whether a command from `command_line` runs the image's one executable under a name that nothing gives it.
bool is_foreign_command(const OutsideProgram& program, const std::string& image, const std::string& command);

/// What a container runs, given its command and args. Where that is an executable of its image, the first word is
/// in `kImageFolder`, under the name by which the container calls it.
Result<std::vector<std::string>> command_line(const OutsideProgram& program, const ContainerConfig& config,
                                              std::string_view search_path);

}  // namespace fauxlet::fakes::runtime::sandbox
