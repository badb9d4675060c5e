#include "fakes/apiserver/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

bool is_kind(const Served& served, std::string_view api_version, std::string_view kind) {
  return served.resource.kind == kind && served.resource.api_version() == api_version;
}

/// One that is switched on comes before one that is not.
std::optional<kube::Resource> first_builtin(const Features& features,
                                            const std::function<bool(const Served&)>& wanted) {
  std::optional<kube::Resource> switched_off;
  for (const Served& served : builtin_resources(features.minor_version())) {
    if (!wanted(served)) continue;
    if (served.is_switched_on(features)) return served.resource;
    if (!switched_off) switched_off = served.resource;
  }
  return switched_off;
}

}  // namespace

Catalog::Catalog(const Features& features) {
  for (const Served& served : builtin_resources(features.minor_version())) {
    if (served.is_switched_on(features)) builtin_.emplace_back(ServedPointer(), &served);
  }
}

template <class Predicate>
ServedPointer Catalog::first(const Predicate& wanted) const {
  for (const ServedPointer& served : builtin_) {
    if (wanted(*served)) return served;
  }
  for (const auto& [definition, versions] : custom_) {
    for (const ServedPointer& served : versions) {
      if (wanted(*served)) return served;
    }
  }
  return nullptr;
}

ServedPointer Catalog::find(const kube::Resource& resource) const {
  return first(
      [&](const Served& served) { return served.resource == resource && served.resource.version == resource.version; });
}

ServedPointer Catalog::find_in_any_version(const kube::Resource& resource) const {
  ServedPointer exact = find(resource);
  return exact ? exact : first([&](const Served& served) { return served.resource == resource; });
}

ServedPointer Catalog::find_by_name(std::string_view name) const {
  const std::string lower = to_lower(name);
  return first([&](const Served& served) { return served.answers_to(lower); });
}

ServedPointer Catalog::find_by_kind(std::string_view api_version, std::string_view kind) const {
  return first([&](const Served& served) { return is_kind(served, api_version, kind); });
}

std::vector<ServedPointer> Catalog::all() const {
  std::vector<ServedPointer> all = builtin_;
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

std::optional<kube::Resource> find_builtin_resource(std::string_view name, const Features& features) {
  const std::string lower = to_lower(name);
  return first_builtin(features, [&](const Served& served) { return served.answers_to(lower); });
}

std::optional<kube::Resource> find_builtin_resource(std::string_view api_version, std::string_view kind,
                                                    const Features& features) {
  return first_builtin(features, [&](const Served& served) { return is_kind(served, api_version, kind); });
}

std::vector<std::string> builtin_resource_names(const Features& features) {
  std::vector<std::string> names;
  for (const Served& served : builtin_resources(features.minor_version())) served.add_names(names);
  return names;
}

std::string why_not_served(std::string_view api_version, std::string_view kind, const Features& features) {
  const int minor = features.minor_version();
  const auto is_meant = [&](const Served& served) {
    return (api_version.empty() || api_version == served.resource.api_version()) && served.answers_to(to_lower(kind));
  };
  const std::string named(trim(fmt::format("{} {}", api_version, kind)));
  for (const Served& served : builtin_resources(minor)) {
    if (!is_meant(served)) continue;
    if (served.is_switched_on(features)) return "";
    if (served.gate && !features.enabled(*served.gate)) {
      const char* const for_rules =
          releases::kTaintRulesHaveOwnGate.in(minor) ? "DRADeviceTaintRules" : "DRADeviceTaints";
      return fmt::format("{} needs the feature gate {}", named,
                         served.gate == Gate::GenericWorkload ? "GenericWorkload" : for_rules);
    }
    if (!releases::kHasDra.in(minor)) return fmt::format("Kubernetes 1.{} has no {}", minor, named);
    return fmt::format("{} is not served unless cluster.runtimeConfig has {}: true", named,
                       served.resource.api_version());
  }
  for (int other = 34; other <= Features::kNewestMinor; ++other) {
    if (std::ranges::any_of(builtin_resources(other), is_meant))
      return fmt::format("Kubernetes 1.{} has no {}; 1.{} does", minor, named, other);
  }
  return "";
}

}  // namespace fauxlet::fakes::apiserver
