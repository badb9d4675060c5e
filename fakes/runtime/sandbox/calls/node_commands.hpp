#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fakes/runtime/sandbox/layout.hpp"
#include "fakes/runtime/sandbox/system_calls.hpp"
#include "fauxlet/core/commands.hpp"

// Commands such as modprobe, which act on the fake node. In a container each is a script that makes one telling system
// call, and is handed the lines of shell that print the command's output and exit with its code.
namespace fauxlet::fakes::runtime::sandbox {

/// Puts the scripts into `kNodeCommandFolder`, and in place of the real commands. `with_usual_paths` also puts them
/// into /usr/sbin, which costs a container's start some milliseconds.
Result<> add_node_commands(const std::string& run_folder, bool with_usual_paths, Layout& layout);

CallHandler answer_node_commands(std::function<CommandResult(std::vector<std::string> command_line)> run);

}  // namespace fauxlet::fakes::runtime::sandbox
