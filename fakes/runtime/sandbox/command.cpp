#include "fakes/runtime/sandbox/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "fakes/host/commands.hpp"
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

/// Whether the image's root folder, which may be empty, or else the system folders have it.
bool is_executable_in(const std::string& image_root, const std::string& path) {
  const SystemFolders system(image_root);
  // On this machine /bin may be a link into /usr, and the image's files follow it there.
  for (const std::string& spelling : {path, "/usr" + path, path.starts_with("/usr/") ? path.substr(4) : path}) {
    if (image_root.empty() || (spelling != path && (system.of_image() || !SystemFolders::cover(path)))) continue;
    const std::optional<std::string> found = resolve_beneath(image_root, spelling);
    if (found && access((image_root + *found).c_str(), X_OK) == 0) return true;
  }
  return !system.of_image() && SystemFolders::cover(path) && access(path.c_str(), X_OK) == 0;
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

bool is_foreign_command(const OutsideProgram& program, const std::string& image, const std::string& command) {
  if (!is_within(command, kImageFolder)) return false;
  const std::string name = base_name(command);
  const std::string last_part = base_name("/" + image.substr(0, image.find('@')));
  const bool is_entry_point =
      program.entrypoint && !program.entrypoint->empty() && base_name("/" + program.entrypoint->front()) == name;
  // Kubebuilder gives every operator's binary the same name.
  return !program.executables.contains(name) && name != program.name && !is_entry_point &&
         name != last_part.substr(0, last_part.find(':')) && name != "manager";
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
    on_system = on_system || is_executable_in(program.root, path);
  }
  const std::string name = base_name(command);
  const bool named = program.executables.contains(name) && !(is_path && mounted);
  const bool acts_on_node = std::ranges::count(host::node_commands(), name) > 0;
  if (acts_on_node && !named && !mounted && !on_system) {
    command = join_path(kNodeCommandFolder, name);
  } else if (named || (program.stands_in && !mounted && !on_system)) {
    command = join_path(kImageFolder, name);
  } else if (!mounted && !on_system) {
    return Error{is_path ? fmt::format("exec: {}: stat {}: no such file or directory", quote(command), command)
                         : fmt::format("exec: {}: executable file not found in $PATH", quote(command))};
  }
  return words;
}

}  // namespace fauxlet::fakes::runtime::sandbox
