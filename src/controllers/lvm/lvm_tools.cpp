#include "src/controllers/lvm/lvm_tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::controllers::lvm {
namespace {

Task<Result<std::string>> output_of(Commands& commands, std::vector<std::string> command) {
  CommandResult result = co_await commands.run(command);
  if (result.exit_code == 0) co_return std::move(result.output);
  co_return Error{fmt::format("{} exited with {}: {}", command.front(), result.exit_code, trim(result.errors))};
}

/// The list under `key` in the command's JSON output.
Task<Result<Json>> list_from(Commands& commands, std::string command_line, std::string key) {
  const std::vector<std::string> command = split(command_line, ' ');
  const Result<std::string> output = co_await output_of(commands, command);
  if (!output) co_return output.error();
  const Json list = parse_json(*output).value_or(Json())[key];
  if (!list.is_list()) co_return Error{fmt::format("the output of {} has no list {}", command.front(), quote(key))};
  co_return list;
}

bool is_blank_disk(const Json& device) {
  return device["type"] == "disk" && !device["ro"].boolean(true) && device["size"].integer() > 0 &&
         device["fstype"].empty() && device["pttype"].empty() && device["children"].empty() &&
         device["mountpoint"].empty();
}

/// The words of each line of a file of the kernel's. One that this kernel does not have has none.
Result<std::vector<std::vector<std::string>>> table_in(const Files& files, const std::string& path) {
  std::vector<std::vector<std::string>> rows;
  if (files.type(path) == FileType::Missing) return rows;
  const Result<std::string> text = files.read(path);
  if (!text) return text.error();
  for (const std::string& line : split(replace_all(*text, "\t", " "), '\n')) {
    std::vector<std::string> words = split(line, ' ');
    std::erase(words, "");
    if (!words.empty()) rows.push_back(std::move(words));
  }
  return rows;
}

/// The paths and the "MAJOR:MINOR" numbers of the devices that the node uses. lsblk knows only the container's own
/// mounts, and nothing of a device's node that is bind-mounted, as a kubelet does for a raw block volume.
Result<std::set<std::string>> devices_in_use(const Files& files) {
  std::set<std::string> used;
  const auto mounts = table_in(files, "/proc/1/mountinfo");
  if (!mounts) return mounts.error();
  for (const std::vector<std::string>& mount : *mounts) {
    // A line has the number third and the root fourth; the type and the source follow a dash.
    const auto dash = std::ranges::find(mount, "-");
    if (dash - mount.begin() < 4 || mount.end() - dash < 3) continue;
    used.insert({mount[2], dash[2]});
    if (dash[1] == "devtmpfs" || dash[1] == "tmpfs") used.insert("/dev" + mount[3]);
  }
  std::vector<std::string> lists = {"/proc/swaps"};
  for (const std::string& device : files.list("/sys/block").value_or({})) {
    lists.push_back("/sys/block/" + device + "/loop/backing_file");
    if (!files.list("/sys/block/" + device + "/holders").value_or({}).empty()) used.insert("/dev/" + device);
  }
  for (const std::string& list : lists) {
    const auto rows = table_in(files, list);
    if (!rows) return rows.error();
    for (const std::vector<std::string>& row : *rows) used.insert(row.front());
  }
  return used;
}

}  // namespace

Task<Result<Devices>> list_blank_disks(Commands& commands, const Files& files) {
  const std::string command = "lsblk --json --bytes --paths -o NAME,TYPE,SIZE,RO,FSTYPE,PTTYPE,MOUNTPOINT,MAJ:MIN";
  const std::string key = "blockdevices";
  const Result<Json> devices = co_await list_from(commands, command, key);
  if (!devices) co_return devices.error();
  const Result<std::set<std::string>> used = devices_in_use(files);
  if (!used) co_return used.error();
  Devices blank;
  for (const Json& device : devices->items()) {
    const bool in_use = used->contains(device["name"].str()) || used->contains(device["maj:min"].str());
    if (is_blank_disk(device) && !in_use) blank.push_back(device["name"].str());
  }
  std::ranges::sort(blank);
  co_return blank;
}

Task<Result<std::map<std::string, Devices>>> list_volume_groups(Commands& commands) {
  const std::string command = "vgs --reportformat json -o vg_name,pv_name";
  const std::string key = "report";
  const Result<Json> report = co_await list_from(commands, command, key);
  if (!report) co_return report.error();
  std::map<std::string, Devices> groups;
  for (const Json& row : report->item(0)["vg"].items()) groups[row["vg_name"].str()].push_back(row["pv_name"].str());
  for (auto& [name, devices] : groups) std::ranges::sort(devices);
  co_return groups;
}

Task<Result<>> add_to_group(Commands& commands, std::string tool, std::string group, Devices devices) {
  std::vector<std::string> command = {std::move(tool), std::move(group)};
  command.insert(command.end(), devices.begin(), devices.end());
  const Result<std::string> output = co_await output_of(commands, command);
  if (!output) co_return output.error();
  co_return Result<>();
}

}  // namespace fauxlet::controllers::lvm
