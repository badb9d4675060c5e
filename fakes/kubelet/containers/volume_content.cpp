#include "fakes/kubelet/containers/volume_content.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace fauxlet::fakes::kubelet {
namespace {

constexpr int kUnsetMode = -1;

int mode_of(const Json& item) { return static_cast<int>(item["mode"].integer(kUnsetMode)); }

int default_mode_of(const Json& volume) {
  for (const auto& [kind, source] : volume.members()) {
    if (source.has("defaultMode")) return static_cast<int>(source["defaultMode"].integer());
  }
  return kUsualMode;
}

/// A plain volume reads like a projection of one source.
std::span<const Json> projections_of(const Json& volume) {
  return volume.has("projected") ? volume["projected"]["sources"].items() : std::span(&volume, 1);
}

std::optional<DataName> data_name_of(const Json& projection) {
  if (projection.has("configMap")) return DataName{DataKind::ConfigMap, projection["configMap"]["name"].str()};
  const Json& secret = projection["secret"];
  if (secret.is_null()) return std::nullopt;
  return DataName{DataKind::Secret, secret[secret.has("secretName") ? "secretName" : "name"].str()};
}

Result<> project_keys(const DataName& source, const Json& selector, const PodInputs& around, VolumeFiles& files) {
  const bool optional = selector["optional"].boolean();
  const auto keys = around.keys_of(source, optional);
  if (!keys) return keys.error();
  if (selector["items"].empty()) {
    for (const auto& [key, value] : *keys) files[key] = {value, kUnsetMode};
  }
  for (const Json& item : selector["items"].items()) {
    const std::string& key = item["key"].str();
    if (keys->contains(key)) {
      files[item["path"].str()] = {keys->at(key), mode_of(item)};
    } else if (!optional) {
      return Error{source.kind == DataKind::Secret ? "references non-existent secret key: " + key
                                                   : "configmap references non-existent config key: " + key};
    }
  }
  return {};
}

Result<> project_fields(const Json& downward, const PodInputs& around, VolumeFiles& files) {
  for (const Json& item : downward["items"].items()) {
    const Result<std::string> value = item.has("fieldRef") ? Result<std::string>(around.field(item["fieldRef"]))
                                                           : around.resource(item["resourceFieldRef"], {});
    if (!value) return value.error();
    files[item["path"].str()] = {*value, mode_of(item)};
  }
  return {};
}

Result<> project(const Json& projection, const PodInputs& around, const std::string& token, VolumeFiles& files) {
  if (const auto source = data_name_of(projection)) {
    return project_keys(*source, projection[source->kind == DataKind::Secret ? "secret" : "configMap"], around, files);
  }
  if (projection.has("serviceAccountToken")) {
    files[projection["serviceAccountToken"]["path"].str()] = {token, kUnsetMode};
  }
  return project_fields(projection["downwardAPI"], around, files);
}

}  // namespace

bool has_content(const Json& volume) {
  return volume.has("projected") || volume.has("configMap") || volume.has("secret") || volume.has("downwardAPI");
}

bool has_token(const Json& volume) {
  return std::ranges::any_of(projections_of(volume), [](const Json& each) { return each.has("serviceAccountToken"); });
}

Result<VolumeFiles> content_of(const Json& volume, const PodInputs& around, const std::string& token) {
  VolumeFiles files;
  for (const Json& projection : projections_of(volume)) {
    if (const Result<> projected = project(projection, around, token, files); !projected) return projected.error();
  }
  for (auto& [path, file] : files) {
    if (file.mode == kUnsetMode) file.mode = default_mode_of(volume);
  }
  return files;
}

void add_volume_sources(const Json& volume, std::set<DataName>& names) {
  for (const Json& projection : projections_of(volume)) {
    if (const auto source = data_name_of(projection)) names.insert(*source);
  }
}

}  // namespace fauxlet::fakes::kubelet
