#include "fakes/host/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "fakes/host/lvm.hpp"
#include "fakes/host/modprobe.hpp"
#include "fakes/host/mounting.hpp"
#include "fakes/host/storage.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {

namespace {

constexpr int kCommandNotFound = 127;

CommandResult run_uname(const Invocation& invocation) {
  const std::string option = join(invocation.arguments, " ");
  if (option.empty() || option == "-s") return {0, "Linux\n", ""};
  if (option == "-r") return {0, invocation.host.kernel() + "\n", ""};
  if (option == "-m") return {0, "x86_64\n", ""};
  return {1, "", fmt::format("uname: only one of -s, -r and -m is modelled, not {}\n", option)};
}

struct Command {
  std::string_view name;
  CommandResult (*run)(const Invocation&);
  std::string_view capability = "SYS_ADMIN";
  /// An outside program runs the real command instead, whose system calls are answered.
  bool only_for_linked_code = false;
};

constexpr std::array kCommands{
    Command{"insmod", run_insmod, "SYS_MODULE"},
    Command{"lsblk", run_lsblk, ""},
    Command{"lsmod", run_lsmod, ""},
    Command{"modprobe", run_modprobe, "SYS_MODULE"},
    Command{"rmmod", run_rmmod, "SYS_MODULE"},
    Command{"pvs", run_pvs},
    Command{"uname", run_uname, "", true},
    Command{"vgcreate", run_vgcreate},
    Command{"vgextend", run_vgextend},
    Command{"vgs", run_vgs},
    Command{"vgremove", run_vgremove},
    Command{"lvs", run_lvs},
    Command{"lvcreate", run_lvcreate},
    Command{"lvremove", run_lvremove},
    Command{"lvm", run_lvm},
    Command{"nsenter", run_nsenter},
    Command{"mount", run_mount, "SYS_ADMIN", true},
    Command{"umount", run_umount, "SYS_ADMIN", true},
    Command{"mountpoint", run_mountpoint, "", true},
};

}  // namespace

std::vector<std::string> node_commands() {
  std::vector<std::string> names;
  for (const Command& command : kCommands) {
    if (!command.only_for_linked_code) names.emplace_back(command.name);
  }
  return names;
}

std::string_view capability_for(std::string_view name) {
  const auto* command = std::ranges::find(kCommands, name, &Command::name);
  return command != kCommands.end() ? command->capability : "";
}

CommandResult run_command(Host& host, Files& files, std::vector<std::string> command_line) {
  const std::string name = command_line.empty() ? "" : base_name(command_line.front());
  const auto* command = std::ranges::find(kCommands, name, &Command::name);
  if (command == kCommands.end()) {
    host.platform().record(
        NotModelled{fmt::format("The host command {} is not modelled, and exits 127.", quote(name))});
    return {kCommandNotFound, "", fmt::format("exec: {}: executable file not found in $PATH\n", quote(name))};
  }
  command_line.erase(command_line.begin());
  return command->run({host, files, std::move(command_line)});
}

}  // namespace fauxlet::fakes::host
