#include "fauxlet/cdi/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "src/cdi/schema.hpp"
#include "src/cdi/validation.hpp"

namespace fauxlet::cdi {

namespace {

Edits read_edits(const Json& json) {
  Edits edits;
  for (const auto& [key, value] : json.members()) {
    if (key != "env" && key != "deviceNodes" && key != "mounts") edits.others.set(key, value);
  }
  edits.env = json["env"].strings();
  for (const Json& node : json["deviceNodes"].items()) {
    edits.device_nodes.push_back({node["path"].str(), node["hostPath"].str(), node["type"].str(),
                                  node["major"].integer(), node["minor"].integer()});
  }
  for (const Json& mount : json["mounts"].items()) {
    edits.mounts.push_back(
        {mount["hostPath"].str(), mount["containerPath"].str(), mount["options"].strings(), mount["type"].str()});
  }
  return edits;
}

Json without_zero_values(const Json& map) {
  Json kept = Json::map();
  for (const auto& [key, value] : map.members()) {
    if (!value.empty() && value != Json(0)) kept.set(key, value);
  }
  return kept;
}

Json edits_json(const Edits& edits) {
  Json json = edits.others.is_map() ? edits.others : Json::map();
  if (!edits.env.empty()) json.set("env", Json::list_from(edits.env));
  for (const DeviceNode& node : edits.device_nodes) {
    const Json fields = Json::map({{"path", node.path},
                                   {"hostPath", node.host_path},
                                   {"type", node.type},
                                   {"major", node.major},
                                   {"minor", node.minor}});
    json.edit("deviceNodes").push(without_zero_values(fields));
  }
  for (const Mount& mount : edits.mounts) {
    const Json fields = Json::map({{"hostPath", mount.host_path},
                                   {"containerPath", mount.container_path},
                                   {"options", Json::list_from(mount.options)},
                                   {"type", mount.type}});
    json.edit("mounts").push(without_zero_values(fields));
  }
  return json;
}

Result<Json> checked_document(const Json& document, std::string_view newest_version) {
  auto conformed = conform_to_schema(document);
  if (!conformed) return conformed;
  if (auto valid = validate_spec(*conformed, newest_version); !valid) return valid.error();
  return conformed;
}

}  // namespace

bool Mount::binds() const {
  return type == "bind" || std::ranges::count(options, "bind") > 0 || std::ranges::count(options, "rbind") > 0;
}

bool Mount::read_only() const { return std::ranges::find(options, "ro") != options.end(); }

Result<Spec> parse_spec(std::string_view text, std::string_view newest_version) {
  const auto document = parse_document(text);
  if (!document) return document.error();
  const auto checked = checked_document(*document, newest_version);
  if (!checked) return checked.error();

  const Json& json = *checked;
  Spec spec{json["cdiVersion"].str(), json["kind"].str(), {}, read_edits(json["containerEdits"])};
  for (const Json& device : json["devices"].items()) {
    spec.devices.push_back({device["name"].str(), read_edits(device["containerEdits"])});
  }
  return spec;
}

Json to_json(const Spec& spec) {
  Json devices = Json::list();
  for (const Device& device : spec.devices) {
    devices.push(Json::map({{"name", device.name}, {"containerEdits", edits_json(device.edits)}}));
  }
  return without_zero_values(Json::map({{"cdiVersion", spec.version},
                                        {"kind", spec.kind},
                                        {"devices", std::move(devices)},
                                        {"containerEdits", edits_json(spec.edits)}}));
}

std::string transient_file_name(std::string_view kind, std::string_view id) {
  return fmt::format("{}_{}.json", replace_all(kind, "/", "-"), replace_all(id, "/", "_"));
}

Result<> write_spec(Files& files, std::string_view path, const Spec& spec) {
  const auto checked = checked_document(to_json(spec), kLatestVersion);
  if (!checked) return Error{"invalid CDI spec: " + checked.error().message};
  return write_atomically(files, path, path.ends_with(".yaml") ? to_yaml(*checked) : checked->dump());
}

}  // namespace fauxlet::cdi
