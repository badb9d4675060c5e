#include "fakes/host/lvm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "fakes/host/mounting.hpp"
#include "fakes/host/storage.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::host {
namespace {

constexpr int kLvmBadUsage = 3;
constexpr int kLvmFailure = 5;
constexpr std::size_t kLongestLvmName = 127;
constexpr std::int64_t kMebibyte = std::int64_t{1} << 20U;
constexpr std::int64_t kExtent = 4 * kMebibyte;

CommandResult lvm_failure(const std::string& message) { return {kLvmFailure, "", "  " + message + "\n"}; }

CommandResult only_form_modelled(const Invocation& invocation, std::string_view form) {
  const std::string message =
      fmt::format("Only `{}` is modelled, not the arguments {}.", form, quote(join(invocation.arguments, " ")));
  invocation.host.platform().record(NotModelled{message});
  return {kLvmBadUsage, "", message + "\n"};
}

struct LvmArguments {
  /// None if there is an option that is not listed. Those that take a value end in "=", and "|" joins spellings.
  static std::optional<LvmArguments> read(const Invocation& invocation, std::string_view known) {
    LvmArguments found;
    const std::vector<std::string> options = split(known, ' ');
    const std::vector<std::string>& words = invocation.arguments;
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (!word->starts_with('-')) {
        found.operands.push_back(*word);
        continue;
      }
      const std::string name = word->substr(0, word->find('='));
      const auto option = std::ranges::find_if(options, [&](const std::string& each) {
        return std::ranges::count(split(replace_all(each, "=", ""), '|'), name) > 0;
      });
      if (option == options.end()) return std::nullopt;
      std::string& value = found.values[option->substr(0, option->find_first_of("|="))];
      if (name.size() < word->size()) {
        value = word->substr(name.size() + 1);
      } else if (option->ends_with('=')) {
        if (++word == words.end()) return std::nullopt;
        value = *word;
      }
    }
    return found;
  }

  /// By the option's first spelling.
  std::map<std::string, std::string> values;
  std::vector<std::string> operands;
};

struct VolumeGroup {
  /// The usable bytes of each disk, by its path.
  std::map<std::string, std::int64_t> disks;
  std::map<std::string, std::int64_t> volumes;
  std::int64_t size = 0;
  std::int64_t free = 0;
};

/// A process sees a disk only if the node's /dev is mounted for it.
bool sees(const Invocation& invocation, std::string_view path) {
  return invocation.files.type(path) == FileType::BlockDevice;
}

std::map<std::string, VolumeGroup> visible_groups(const Invocation& invocation) {
  Storage& storage = invocation.host.state<Storage>();
  std::map<std::string, VolumeGroup> groups;
  for (const auto& [path, device] : storage.devices) {
    if (device.group.empty() || !sees(invocation, path)) continue;
    VolumeGroup& group = groups[device.group];
    // LVM keeps a disk's first mebibyte for itself.
    group.size += group.disks[path] = std::max<std::int64_t>(device.spec.bytes - kMebibyte, 0) / kExtent * kExtent;
  }
  for (auto& [name, group] : groups) {
    group.volumes = storage.logical_volumes[name];
    group.free = group.size;
    for (const auto& [volume, bytes] : group.volumes) group.free -= bytes;
  }
  return groups;
}

std::string logical_volume_path(const std::string& group, const std::string& name) {
  return fmt::format("/dev/{}/{}", group, name);
}

/// The rows of one group, with every column. `section` is "vg", "pv" or "lv".
std::vector<Json> rows_of(std::string_view section, const std::string& name, const VolumeGroup& group) {
  const Json whole = Json::map({{"lv_count", std::to_string(group.volumes.size())},
                                {"pv_count", std::to_string(group.disks.size())},
                                {"vg_free", group.free},
                                {"vg_name", name},
                                {"vg_size", group.size}});
  if (section == "vg") return {whole};
  std::vector<Json> rows;
  for (const auto& [part, bytes] : section == "pv" ? group.disks : group.volumes) {
    Json& row = rows.emplace_back(whole);
    row.set(fmt::format("{}_name", section), part).set(fmt::format("{}_size", section), bytes);
    if (section == "lv") row.set("lv_path", logical_volume_path(name, part));
  }
  return rows;
}

std::string size_text(std::int64_t bytes, const LvmArguments& asked) {
  const bool exact = asked.values.contains("--units");
  const std::string number =
      exact ? std::to_string(bytes) : fmt::format("{:.2f}", static_cast<double>(bytes) / (1024.0 * kMebibyte));
  return asked.values.contains("--nosuffix") ? number : number + (exact ? "B" : "g");
}

CommandResult report(const Invocation& invocation, const std::string& section, const std::string& usual_columns) {
  const std::string form =
      section + "s --reportformat json [-o COLUMNS] [-S vg_name=GROUP] [--units b] [--nosuffix] [GROUP]";
  auto asked = LvmArguments::read(invocation, "--reportformat= -o|--options= -S|--select= --units= --nosuffix");
  if (!asked || asked->values["--reportformat"] != "json") return only_form_modelled(invocation, form);
  const auto units = asked->values.find("--units");
  const std::vector<std::string> selection = split(replace_all(asked->values["-S"], "vgname=", "vg_name="), '=');
  const std::vector<std::string> columns =
      split(to_lower(asked->values.try_emplace("-o", usual_columns).first->second), ',');
  // As in LVM, a report on groups has a row for each disk if it names a column of disks.
  const std::string rows_for = section == "vg" && std::ranges::count(columns, "pv_name") > 0 ? "pv" : section;
  const Json sample = rows_of(rows_for, "", {.disks = {{"", 0}}, .volumes = {{"", 0}}}).front();
  if ((units != asked->values.end() && to_lower(units->second) != "b") ||
      (section == "pv" && !asked->operands.empty()) ||
      (!selection.empty() && (selection.size() != 2 || selection.front() != "vg_name")) ||
      !std::ranges::all_of(columns, [&](const std::string& column) { return sample.has(column); })) {
    return only_form_modelled(invocation, form);
  }

  const std::map<std::string, VolumeGroup> groups = visible_groups(invocation);
  for (const std::string& name : asked->operands) {
    if (!groups.contains(name)) return lvm_failure(fmt::format("Volume group {} not found", quote(name)));
  }
  Json table = Json::list();
  for (const auto& [name, group] : groups) {
    if (!selection.empty() && selection.back() != name) continue;
    if (!asked->operands.empty() && std::ranges::count(asked->operands, name) == 0) continue;
    for (const Json& row : rows_of(rows_for, name, group)) {
      Json shown;
      for (const std::string& column : columns)
        shown.set(column, row[column].is_int() ? size_text(row[column].integer(), *asked) : row[column].str());
      table.push(shown);
    }
  }
  return {0, Json::map({{"report", Json::list({Json::map({{section, table}})})}}).dump(2) + "\n", ""};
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

bool is_lvm_name(const std::string& name) {
  return !name.empty() && name.size() <= kLongestLvmName && !contains(name, "/") && name != "." && name != "..";
}

/// Takes all of the devices or none.
CommandResult add_to_group(const Invocation& invocation, bool creates) {
  const auto asked = LvmArguments::read(invocation, "-y|--yes");
  if (!asked || asked->operands.size() < 2)
    return only_form_modelled(invocation, creates ? "vgcreate GROUP DEVICE..." : "vgextend GROUP DEVICE...");
  auto& devices = invocation.host.state<Storage>().devices;
  const std::string& group = asked->operands.front();
  if (!is_lvm_name(group)) return lvm_failure(fmt::format("New volume group name \"{}\" is invalid.", group));
  const bool exists = std::ranges::any_of(devices, [&](const auto& each) { return each.second.group == group; });
  if (creates && exists) return lvm_failure(fmt::format("A volume group called {} already exists.", group));
  if (!creates && !exists) return lvm_failure(fmt::format("Volume group \"{}\" not found", group));
  const auto paths = std::span(asked->operands).subspan(1);
  for (const std::string& path : paths) {
    if (const std::string reason = obstacle(invocation, path); !reason.empty()) return lvm_failure(reason);
  }
  std::string output;
  for (const std::string& path : paths) {
    devices.at(path).group = group;
    output += fmt::format("  Physical volume \"{}\" successfully created.\n", path);
  }
  return {0, output + fmt::format("  Volume group \"{}\" successfully {}\n", group, creates ? "created" : "extended"),
          ""};
}

/// A number with one of the units b, k, m, g and t, or of mebibytes. Zero if it is none.
std::int64_t lvm_bytes(const std::string& text) {
  if (text.empty()) return 0;
  const auto unit = static_cast<char>(std::toupper(static_cast<unsigned char>(text.back())));
  const std::string number = text.substr(0, text.size() - 1);
  const std::string amount = unit == 'B' ? number : contains("KMGT", {&unit, 1}) ? number + unit + "i" : text + "Mi";
  return kube::Quantity::parse(amount).value_or({}).value();
}

}  // namespace

CommandResult run_lvs(const Invocation& invocation) { return report(invocation, "lv", "lv_name,vg_name,lv_size"); }
CommandResult run_pvs(const Invocation& invocation) { return report(invocation, "pv", "pv_name,vg_name,pv_size"); }
CommandResult run_vgs(const Invocation& invocation) {
  return report(invocation, "vg", "vg_name,pv_count,lv_count,vg_size,vg_free");
}

CommandResult run_vgcreate(const Invocation& invocation) { return add_to_group(invocation, true); }
CommandResult run_vgextend(const Invocation& invocation) { return add_to_group(invocation, false); }

CommandResult run_vgremove(const Invocation& invocation) {
  const auto asked = LvmArguments::read(invocation, "-y|--yes");
  if (!asked || asked->operands.size() != 1) return only_form_modelled(invocation, "vgremove GROUP");
  const std::string& name = asked->operands.front();
  const auto groups = visible_groups(invocation);
  if (!groups.contains(name)) return lvm_failure(fmt::format("Volume group {} not found", quote(name)));
  if (!groups.at(name).volumes.empty()) return lvm_failure(fmt::format("Volume group {} not removed", quote(name)));
  for (const auto& [path, bytes] : groups.at(name).disks)
    invocation.host.state<Storage>().devices.at(path).group.clear();
  return {0, fmt::format("  Volume group {} successfully removed\n", quote(name)), ""};
}

CommandResult run_lvcreate(const Invocation& invocation) {
  auto asked = LvmArguments::read(invocation, "-n|--name= -L|--size= -W|--wipesignatures= -y|--yes");
  const std::int64_t bytes = asked ? lvm_bytes(asked->values["-L"]) : 0;
  if (!asked || bytes <= 0 || asked->operands.size() != 1 || !is_lvm_name(asked->values["-n"]))
    return only_form_modelled(invocation, "lvcreate -n NAME -L SIZE GROUP");
  const std::string& group = asked->operands.front();
  const std::string& name = asked->values["-n"];
  const auto groups = visible_groups(invocation);
  if (!groups.contains(group)) return lvm_failure(fmt::format("Volume group {} not found", quote(group)));
  if (groups.at(group).volumes.contains(name))
    return lvm_failure(fmt::format("Logical Volume {} already exists in volume group {}", quote(name), quote(group)));
  const std::int64_t extents = (bytes - 1) / kExtent + 1;
  if (extents > groups.at(group).free / kExtent) {
    return lvm_failure(fmt::format("Volume group {} has insufficient free space ({} extents): {} required.",
                                   quote(group), groups.at(group).free / kExtent, extents));
  }
  Disk& disk = invocation.host.disk();
  Result<> made = disk.make_directories("/dev/" + group);
  if (made) made = disk.make_special(logical_volume_path(group, name), FileType::BlockDevice);
  if (!made) return lvm_failure(made.error().message);
  invocation.host.state<Storage>().logical_volumes[group][name] = extents * kExtent;
  return {0, fmt::format("  Logical volume {} created.\n", quote(name)), ""};
}

CommandResult run_lvremove(const Invocation& invocation) {
  const auto asked = LvmArguments::read(invocation, "-f|--force -y|--yes");
  const auto parts =
      split(asked && asked->operands.size() == 1 ? replace_all(asked->operands.front(), "/dev/", "") : "", '/');
  if (parts.size() != 2) return only_form_modelled(invocation, "lvremove [-f] GROUP/NAME");
  const std::string subject = join(parts, "/");
  if (!visible_groups(invocation)[parts[0]].volumes.contains(parts[1]))
    return lvm_failure("Failed to find logical volume " + quote(subject));
  Disk& disk = invocation.host.disk();
  const std::string path = logical_volume_path(parts[0], parts[1]);
  const auto uses_it = [&](const MountTable::Entry& mount) {
    return mount.source == path || is_within(mount.source, file_system_of(path));
  };
  if (std::ranges::any_of(disk.mounts().within("/"), uses_it))
    return lvm_failure(fmt::format("Logical volume {} contains a filesystem in use.", subject));
  std::ignore = disk.remove(path);
  std::ignore = disk.remove(file_system_of(path));
  invocation.host.state<Storage>().logical_volumes[parts[0]].erase(parts[1]);
  return {0, fmt::format("  Logical volume {} successfully removed\n", quote(parts[1])), ""};
}

CommandResult run_lvm(const Invocation& invocation) {
  return run_command(invocation.host, invocation.files, invocation.arguments);
}

CommandResult run_nsenter(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  const auto command =
      std::ranges::find_if(words, [](const std::string& word) { return !word.starts_with('-') && word != "1"; });
  const auto names_init = [](const std::string& word) { return word.ends_with('1') || contains(word, "/proc/1/"); };
  if (command == words.end() || std::none_of(words.begin(), command, names_init))
    return only_form_modelled(invocation, "nsenter -t 1 -m COMMAND...");
  return run_command(invocation.host, invocation.host.files(), {command, words.end()});
}

}  // namespace fauxlet::fakes::host
