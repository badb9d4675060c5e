#include "src/cdi/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/text.hpp"
#include "src/cdi/names.hpp"

namespace fauxlet::cdi {

namespace {

/// In order, which is also their order as texts.
constexpr std::array<std::string_view, 10> kVersions{"0.1.0", "0.2.0", "0.3.0", "0.4.0", "0.5.0",
                                                     "0.6.0", "0.7.0", "0.8.0", "1.0.0", "1.1.0"};
constexpr std::array<std::string_view, 6> kHookNames{"prestart",       "createRuntime", "createContainer",
                                                     "startContainer", "poststart",     "poststop"};
constexpr std::size_t kLongestClosId = 4095;

/// The oldest version that has all that a spec uses.
struct MinimumVersion {
  std::string_view version = "0.3.0";
  std::string_view feature = "every spec";

  void require(bool used, std::string_view since, std::string_view what) {
    if (used && since > version) *this = {since, what};
  }

  void require_for_edits(const Json& edits) {
    const auto any_has = [&](std::string_view list, std::string_view key) {
      return std::ranges::any_of(edits[list].items(), [&](const Json& item) { return !item[key].empty(); });
    };
    const Json& rdt = edits["intelRdt"];
    require(any_has("mounts", "type"), "0.4.0", "a mount's type");
    require(any_has("deviceNodes", "hostPath"), "0.5.0", "a device node's hostPath");
    require(!rdt.is_null(), "0.7.0", "intelRdt");
    require(!edits["additionalGids"].empty(), "0.7.0", "additionalGids");
    require(rdt.has("schemata") || rdt["enableMonitoring"].boolean(), "1.1.0", "intelRdt's schemata or monitoring");
    require(!edits["netDevices"].empty(), "1.1.0", "netDevices");
  }
};

MinimumVersion minimum_version(const Json& spec) {
  MinimumVersion minimum;
  const std::string& kind = spec["kind"].str();
  minimum.require(kind.find('.', kind.find('/')) != std::string::npos, "0.6.0", "a dot in the class");
  minimum.require(!spec["annotations"].empty(), "0.6.0", "annotations");
  minimum.require_for_edits(spec["containerEdits"]);
  for (const Json& device : spec["devices"].items()) {
    minimum.require(device["name"].str().find_first_of("0123456789") == 0, "0.5.0", "a name that starts with a digit");
    minimum.require(!device["annotations"].empty(), "0.6.0", "annotations");
    minimum.require_for_edits(device["containerEdits"]);
  }
  return minimum;
}

Result<> check_version(const Json& spec, std::string_view newest_version) {
  std::string_view version = spec["cdiVersion"].str();
  if (version.starts_with('v')) version.remove_prefix(1);
  if (std::ranges::find(kVersions, version) == kVersions.end()) {
    return Error{fmt::format("invalid version {}", quote(spec["cdiVersion"].str()))};
  }
  if (version > newest_version) {
    return Error{fmt::format("invalid version {}: the newest that the runtime knows is {}",
                             quote(spec["cdiVersion"].str()), newest_version)};
  }
  const MinimumVersion minimum = minimum_version(spec);
  if (version >= minimum.version) return {};
  return Error{fmt::format("the spec version must be at least v{}, for {}", minimum.version, minimum.feature)};
}

Result<> check_variable(const Json& variable) {
  const auto equals = variable.str().find('=');
  if (equals != std::string::npos && equals > 0) return {};
  return Error{fmt::format("invalid environment variable {}: expected NAME=value", quote(variable.str()))};
}

Result<> check_device_node(const Json& node) {
  const std::string& type = node["type"].str();
  const std::string& permissions = node["permissions"].str();
  if (node["path"].empty()) return Error{"empty device path"};
  if (type.size() > 1 || !contains("bcup", type)) {
    return Error{fmt::format("invalid type {}: expected b, c, u or p", quote(type))};
  }
  if (node["major"].integer() < 0 || node["minor"].integer() < 0) {
    return Error{
        fmt::format("invalid (negative) device number {}:{}", node["major"].integer(), node["minor"].integer())};
  }
  if (permissions != "none" && permissions.find_first_not_of("rwm") != std::string::npos) {
    return Error{fmt::format("invalid permissions {}: expected some of r, w and m, or none", quote(permissions))};
  }
  return {};
}

Result<> check_hook(const Json& hook) {
  if (std::ranges::find(kHookNames, hook["hookName"].str()) == kHookNames.end()) {
    return Error{fmt::format("invalid hook name {}", quote(hook["hookName"].str()))};
  }
  if (hook["path"].empty()) return Error{"empty hook path"};
  for (const Json& variable : hook["env"].items()) {
    if (auto checked = check_variable(variable); !checked) return checked;
  }
  return {};
}

Result<> check_mount(const Json& mount) {
  if (mount["hostPath"].empty()) return Error{"empty host path"};
  if (mount["containerPath"].empty()) return Error{"empty container path"};
  return {};
}

Result<> check_net_devices(const Json& devices) {
  for (const std::string_view key : {"hostInterfaceName", "name"}) {
    std::set<std::string> seen;
    for (const Json& device : devices.items()) {
      if (device[key].empty()) return Error{fmt::format("empty {}", key)};
      if (!seen.insert(device[key].str()).second) {
        return Error{fmt::format("duplicate {} {}", key, quote(device[key].str()))};
      }
    }
  }
  return {};
}

bool is_clos_id(const std::string& id) {
  return id == "/" ||
         (id.size() <= kLongestClosId && id != "." && id != ".." && id.find_first_of("/\n") == std::string::npos);
}

/// The error starts with the path beneath `containerEdits`.
Result<> check_edits(const Json& edits) {
  struct ListRule {
    std::string_view list;
    Result<> (*check)(const Json&);
  };
  for (const auto& [list, check] : {ListRule{"env", check_variable}, ListRule{"deviceNodes", check_device_node},
                                    ListRule{"hooks", check_hook}, ListRule{"mounts", check_mount}}) {
    for (std::size_t index = 0; index < edits[list].size(); ++index) {
      const auto checked = check(edits[list].item(index));
      if (!checked) return Error{fmt::format("{}[{}]: {}", list, index, checked.error().message)};
    }
  }
  if (!is_clos_id(edits["intelRdt"]["closID"].str())) return Error{"intelRdt.closID: not a valid directory name"};
  if (auto net = check_net_devices(edits["netDevices"]); !net) return Error{"netDevices: " + net.error().message};
  return {};
}

bool edits_nothing(const Json& edits) {
  return !edits.has("intelRdt") &&
         std::ranges::all_of(edits.members(), [](const Json::Member& edit) { return edit.value.empty(); });
}

Result<> check_device(const Json& device) {
  if (auto name = check_device_name(device["name"].str()); !name) return Error{"name: " + name.error().message};
  if (edits_nothing(device["containerEdits"])) {
    return Error{
        fmt::format("containerEdits: empty device edits; {} must edit something", quote(device["name"].str()))};
  }
  if (auto edits = check_edits(device["containerEdits"]); !edits) {
    return Error{"containerEdits." + edits.error().message};
  }
  return {};
}

}  // namespace

std::vector<std::string> spec_versions() {
  return {std::ranges::find(kVersions, MinimumVersion().version), kVersions.end()};
}

std::string required_version(const Json& spec) { return std::string(minimum_version(spec).version); }

Result<> validate_spec(const Json& spec, std::string_view newest_version) {
  if (auto version = check_version(spec, newest_version); !version)
    return Error{"cdiVersion: " + version.error().message};
  if (auto kind = check_kind(spec["kind"].str()); !kind) return Error{"kind: " + kind.error().message};
  if (auto edits = check_edits(spec["containerEdits"]); !edits) return Error{"containerEdits." + edits.error().message};
  if (spec["devices"].empty()) return Error{"devices: a spec must have a device"};

  std::set<std::string_view> names;
  for (const Json& device : spec["devices"].items()) {
    const std::size_t index = names.size();
    if (auto checked = check_device(device); !checked) {
      return Error{fmt::format("devices[{}].{}", index, checked.error().message)};
    }
    if (!names.insert(device["name"].str()).second) {
      return Error{fmt::format("devices[{}].name: {} is defined twice", index, quote(device["name"].str()))};
    }
  }
  return {};
}

}  // namespace fauxlet::cdi
