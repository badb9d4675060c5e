#include "src/controllers/lvm/lvm_tools.hpp"

#include <fmt/format.h>

#include <algorithm>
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
         device["fstype"].empty() && device["children"].empty();
}

}  // namespace

Task<Result<Devices>> list_blank_disks(Commands& commands) {
  const std::string command = "lsblk --json --bytes --paths -o NAME,TYPE,SIZE,RO,FSTYPE";
  const std::string key = "blockdevices";
  const Result<Json> devices = co_await list_from(commands, command, key);
  if (!devices) co_return devices.error();
  Devices blank;
  for (const Json& device : devices->items()) {
    if (is_blank_disk(device)) blank.push_back(device["name"].str());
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
