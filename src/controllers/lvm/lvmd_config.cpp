#include "src/controllers/lvm/lvmd_config.hpp"

#include <algorithm>
#include <utility>

#include "fauxlet/core/yaml.hpp"
#include "src/controllers/lvm/api.hpp"

namespace fauxlet::controllers::lvm {
namespace {

Json with_classes(Json config, const std::vector<std::string>& groups) {
  config.set("socket-name", "/run/lvmd/lvmd.sock");
  for (const std::string& group : groups) {
    if (config["device-classes"].item_with("name", group).is_null())
      config.edit("device-classes").push(Json::map({{"name", group}, {"volume-group", group}}));
  }
  std::vector<Json>& classes = config.edit("device-classes").edit_items();
  const auto marked = std::ranges::find_if(classes, [](const Json& each) { return each["default"].boolean(); });
  const Json* chosen = marked != classes.end() ? &*marked : &classes.front();
  for (Json& each : classes) each.set("default", &each == chosen);
  return config;
}

}  // namespace

Result<> save_device_classes(Files& files, const std::vector<std::string>& groups) {
  if (groups.empty()) return {};
  Json present;
  if (files.type(kLvmdConfigPath) != FileType::Missing) {
    const Result<std::string> text = files.read(kLvmdConfigPath);
    if (!text) return text.error();
    // What is not YAML is of no use to lvmd either.
    present = parse_yaml(*text).value_or(Json());
  }
  const Json wanted = with_classes(present, groups);
  if (wanted == present) return {};
  return write_atomically(files, kLvmdConfigPath, to_yaml(wanted));
}

}  // namespace fauxlet::controllers::lvm
