#include "fakes/host/storage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {

namespace {

constexpr int kLvmUsageError = 3;
constexpr int kLvmFailure = 5;
constexpr std::size_t kLongestGroupName = 127;

enum class GroupChange : bool { Create, Extend };

/// A process sees a disk only if the node's /dev is mounted for it.
bool sees(const Invocation& invocation, std::string_view path) {
  return invocation.files.type(path) == FileType::BlockDevice;
}

CommandResult not_modelled(const Invocation& invocation, std::string_view command, std::string_view form) {
  const std::string message = fmt::format("Only `{} {}` is modelled, not the arguments {}.", command, form,
                                          quote(join(invocation.arguments, " ")));
  invocation.host.platform().record(NotModelled{message});
  return {kLvmUsageError, "", message + "\n"};
}

/// The columns that `-o` asks for, if the other arguments are just `words`, in any order, and all columns are known.
std::vector<std::string> columns_asked(std::vector<std::string> arguments, const std::set<std::string>& words,
                                       const std::set<std::string>& known) {
  const auto option = std::ranges::find(arguments, "-o");
  if (arguments.end() - option < 2) return {};
  std::vector<std::string> columns = split(to_lower(option[1]), ',');
  arguments.erase(option, option + 2);
  const bool understood = std::set(arguments.begin(), arguments.end()) == words &&
                          std::ranges::all_of(columns, [&](const std::string& name) { return known.contains(name); });
  return understood ? columns : std::vector<std::string>();
}

Json with_columns(const std::vector<Json>& rows, const std::vector<std::string>& columns) {
  Json table = Json::list();
  for (const Json& row : rows) {
    Json narrowed = Json::map();
    for (const std::string& column : columns) narrowed.set(column, row[column]);
    table.push(narrowed);
  }
  return table;
}

/// One row for each physical volume. As in LVM, a report on groups has these too if it names one of their columns.
CommandResult report(const Invocation& invocation, std::string_view command, std::string_view section) {
  const auto columns =
      columns_asked(invocation.arguments, {"--reportformat", "json"}, {"pv_count", "pv_name", "vg_name"});
  if (columns.empty()) return not_modelled(invocation, command, "--reportformat json -o vg_name,pv_name,pv_count");

  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [path, device] : invocation.host.state<Storage>().devices) {
    if (!device.group.empty() && sees(invocation, path)) groups[device.group].push_back(path);
  }
  const bool by_volume = section == "pv" || std::ranges::count(columns, "pv_name") > 0;
  std::vector<Json> rows;
  for (const auto& [group, paths] : groups) {
    for (const std::string& path : std::span(paths).first(by_volume ? paths.size() : 1))
      rows.push_back(Json::map({{"pv_count", std::to_string(paths.size())}, {"pv_name", path}, {"vg_name", group}}));
  }
  const Json table = Json::map({{std::string(section), with_columns(rows, columns)}});
  return {0, Json::map({{"report", Json::list({table})}}).dump(2) + "\n", ""};
}

/// Why the device cannot join a group; empty if it can.
std::string obstacle(const Invocation& invocation, const std::string& path) {
  const auto& devices = invocation.host.state<Storage>().devices;
  const auto found = devices.find(path);
  if (found == devices.end() || !sees(invocation, path)) return fmt::format("No device found for {}.", path);
  const auto& [disk, group] = found->second;
  if (!group.empty()) return fmt::format("Physical volume '{}' is already in volume group '{}'", path, group);
  if (!disk.filesystem.empty())
    return fmt::format("{} signature detected on {}. Aborted wiping of {}.", disk.filesystem, path, disk.filesystem);
  if (disk.read_only || disk.failing) return fmt::format("Error writing device {} at 0 length 4096.", path);
  return "";
}

/// Takes all of the devices or none.
CommandResult change_group(const Invocation& invocation, GroupChange change) {
  const bool creates = change == GroupChange::Create;
  const std::vector<std::string>& arguments = invocation.arguments;
  const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
  if (arguments.size() < 2 || std::ranges::any_of(arguments, is_option))
    return not_modelled(invocation, creates ? "vgcreate" : "vgextend", "GROUP DEVICE...");

  const auto failure = [](const std::string& message) { return CommandResult{kLvmFailure, "", "  " + message + "\n"}; };
  auto& devices = invocation.host.state<Storage>().devices;
  const std::string& group = arguments.front();
  if (group.empty() || group.size() > kLongestGroupName)
    return failure(fmt::format("New volume group name \"{}\" is invalid.", group));
  const bool exists = std::ranges::any_of(devices, [&](const auto& each) { return each.second.group == group; });
  if (creates && exists) return failure(fmt::format("A volume group called {} already exists.", group));
  if (!creates && !exists) return failure(fmt::format("Volume group \"{}\" not found", group));

  const auto paths = std::span(arguments).subspan(1);
  for (const std::string& path : paths) {
    if (const std::string reason = obstacle(invocation, path); !reason.empty()) return failure(reason);
  }
  std::string output;
  for (const std::string& path : paths) {
    devices.at(path).group = group;
    output += fmt::format("  Physical volume \"{}\" successfully created.\n", path);
  }
  output += fmt::format("  Volume group \"{}\" successfully {}\n", group, creates ? "created" : "extended");
  return {0, output, ""};
}

}  // namespace

void attach_disk(Host& host, const DiskSpec& disk) {
  const std::string path = "/dev/" + disk.name;
  host.state<Storage>().devices[path].spec = disk;
  std::ignore = host.disk().make_special(path, FileType::BlockDevice);
}

CommandResult run_pvs(const Invocation& invocation) { return report(invocation, "pvs", "pv"); }
CommandResult run_vgs(const Invocation& invocation) { return report(invocation, "vgs", "vg"); }
CommandResult run_vgcreate(const Invocation& invocation) { return change_group(invocation, GroupChange::Create); }
CommandResult run_vgextend(const Invocation& invocation) { return change_group(invocation, GroupChange::Extend); }

}  // namespace fauxlet::fakes::host
