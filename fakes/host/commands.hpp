#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/host/host.hpp"
#include "fauxlet/core/commands.hpp"

namespace fauxlet::fakes::host {

/// One run of a host command. What it must remember goes into `host.state<State>()`.
struct Invocation {
  Host& host;
  /// As the calling program sees them.
  Files& files;
  /// Without the command's name.
  std::vector<std::string> arguments;
};

/// The commands that outside programs get in place of the real ones. The real `uname` serves, since it asks the kernel.
std::vector<std::string> node_commands();
/// What a container needs to run the command, such as "SYS_MODULE"; empty if nothing.
std::string_view capability_for(std::string_view name);

/// Finds the command by the last part of its path. One that is not modelled exits 127, and is reported.
CommandResult run_command(Host& host, Files& files, std::vector<std::string> command_line);

}  // namespace fauxlet::fakes::host
