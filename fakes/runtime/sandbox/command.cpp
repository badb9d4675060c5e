#include "fakes/runtime/sandbox/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "fakes/runtime/sandbox/layout.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// What comes before the args of a container that has no command.
Result<std::vector<std::string>> entry_point(const OutsideProgram& program, const std::vector<std::string>& args) {
  if (program.entrypoint) return *program.entrypoint;
  const std::vector<std::string> none;
  if (program.executables.empty()) return none;
  // Args that begin with an executable are meant for an image without an entry point.
  const bool several = program.executables.size() > 1;
  if (!args.empty() && (several || args.front().starts_with('/')) &&
      program.executables.contains(base_name(args.front())))
    return none;
  if (!several) return std::vector{program.executables.begin()->first};
  return Error{fmt::format("no command specified, and the image has several executables ({}): give its entrypoint",
                           join(std::views::keys(program.executables), ", "))};
}

bool lies_in_a_mount(const std::string& path, const OutsideProgram& program, const ContainerConfig& config) {
  const auto holds_it = [located = host::Disk::canonical(path)](const auto& mount) {
    return is_within(located, host::Disk::canonical(mount.container_path));
  };
  return std::ranges::any_of(config.mounts, holds_it) || std::ranges::any_of(program.mounts, holds_it);
}

}  // namespace

std::vector<std::string> places_of(const std::string& command, std::string_view search_path) {
  if (contains(command, "/")) return {command};
  std::vector<std::string> places;
  for (const std::string& folder : split(search_path, ':'))
    places.push_back(fmt::format("{}/{}", folder.empty() ? "." : folder, command));
  return places;
}

Result<std::vector<std::string>> command_line(const OutsideProgram& program, const ContainerConfig& config,
                                              std::string_view search_path) {
  auto words = config.command.empty() ? entry_point(program, config.args) : config.command;
  if (!words) return words;
  words->insert(words->end(), config.args.begin(), config.args.end());
  if (words->empty() || words->front().empty()) return Error{"no command specified"};

  std::string& command = words->front();
  const bool is_path = contains(command, "/");
  bool mounted = false;
  bool on_system = false;
  for (const std::string& place : places_of(command, search_path)) {
    const std::string path = clean_path(place.starts_with('/') ? place : config.working_directory + "/" + place);
    mounted = mounted || lies_in_a_mount(path, program, config);
    on_system = on_system || (is_system_path(path) && access(path.c_str(), X_OK) == 0);
  }
  const std::string name = base_name(command);
  const bool named = program.executables.contains(name) && !(is_path && mounted);
  if (named || (program.stands_in && !mounted && !on_system)) {
    command = join_path(kImageFolder, name);
  } else if (!mounted && !on_system) {
    return Error{is_path ? fmt::format("exec: {}: stat {}: no such file or directory", quote(command), command)
                         : fmt::format("exec: {}: executable file not found in $PATH", quote(command))};
  }
  return words;
}

}  // namespace fauxlet::fakes::runtime::sandbox
