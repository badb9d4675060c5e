#include "fakes/apiserver/catalog.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fakes/apiserver/api_server.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

bool is_kind(const Served& served, std::string_view api_version, std::string_view kind) {
  return served.resource.kind == kind && served.resource.api_version() == api_version;
}

bool is_switched_on(const Served& served, const Features& features) {
  if (features.minor_version() < 34 && served.resource.group == kube::kDeviceClasses.group) return false;
  return !served.gate || features.enabled(*served.gate);
}

std::optional<kube::Resource> first_builtin(const std::function<bool(const Served&)>& wanted) {
  const auto found = std::ranges::find_if(builtin_resources(), wanted);
  if (found == builtin_resources().end()) return std::nullopt;
  return found->resource;
}

}  // namespace

ServedPointer Catalog::find(const kube::Resource& resource) const {
  return first(
      [&](const Served& served) { return served.resource == resource && served.resource.version == resource.version; });
}

ServedPointer Catalog::find_by_name(std::string_view name) const {
  const std::string lower = to_lower(name);
  return first([&](const Served& served) { return served.answers_to(lower); });
}

ServedPointer Catalog::find_by_kind(std::string_view api_version, std::string_view kind) const {
  return first([&](const Served& served) { return is_kind(served, api_version, kind); });
}

std::vector<ServedPointer> Catalog::all() const {
  std::vector<ServedPointer> all;
  for (const Served& served : builtin_resources()) {
    if (is_switched_on(served, features_)) all.emplace_back(ServedPointer(), &served);
  }
  for (const auto& [definition, versions] : custom_) all.insert(all.end(), versions.begin(), versions.end());
  return all;
}

void Catalog::define(const std::string& definition, std::vector<ServedPointer> versions) {
  if (versions.empty()) {
    custom_.erase(definition);
  } else {
    custom_[definition] = std::move(versions);
  }
}

std::vector<ServedPointer> Catalog::versions_of(const std::string& definition) const {
  const auto found = custom_.find(definition);
  return found != custom_.end() ? found->second : std::vector<ServedPointer>();
}

ServedPointer Catalog::first(const std::function<bool(const Served&)>& wanted) const {
  for (const Served& served : builtin_resources()) {
    // Built-in resources live for ever, so their pointers own nothing.
    if (wanted(served) && is_switched_on(served, features_)) return {ServedPointer(), &served};
  }
  for (const auto& [definition, versions] : custom_) {
    for (const ServedPointer& served : versions) {
      if (wanted(*served)) return served;
    }
  }
  return nullptr;
}

std::optional<kube::Resource> find_builtin_resource(std::string_view name) {
  const std::string lower = to_lower(name);
  return first_builtin([&](const Served& served) { return served.answers_to(lower); });
}

std::optional<kube::Resource> find_builtin_resource(std::string_view api_version, std::string_view kind) {
  return first_builtin([&](const Served& served) { return is_kind(served, api_version, kind); });
}

std::vector<std::string> builtin_resource_names() {
  std::vector<std::string> names;
  for (const Served& served : builtin_resources()) served.add_names(names);
  return names;
}

}  // namespace fauxlet::fakes::apiserver
