#include "fakes/platform/gated_kinds.hpp"

#include <string>

#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes {
namespace {

std::optional<kube::Resource> if_served(kube::Resource resource, const Features& features) {
  if (!features.serves(resource.api_version(), /*for_gated_kind=*/true)) return std::nullopt;
  return resource;
}

}  // namespace

std::string_view taint_rule_version(int minor_version) {
  if (releases::kTaintRulesAreStable.in(minor_version)) return "v1";
  return releases::kTaintRulesAreBeta.in(minor_version) ? "v1beta2" : "v1alpha3";
}

std::string_view pod_group_version(int minor_version) {
  return releases::kPodGroupsAreBeta.in(minor_version) ? "v1beta1" : "v1alpha2";
}

std::optional<kube::Resource> device_taint_rules(const Features& features) {
  if (!features.enabled(Gate::DRADeviceTaintRules)) return std::nullopt;
  kube::Resource rules = kube::kDeviceTaintRules;
  rules.version = taint_rule_version(features.minor_version());
  return if_served(rules, features);
}

std::optional<kube::Resource> pod_groups(const Features& features) {
  if (!features.enabled(Gate::GenericWorkload)) return std::nullopt;
  const std::string version(pod_group_version(features.minor_version()));
  return if_served({"scheduling.k8s.io", version, "podgroups", "PodGroup", true}, features);
}

}  // namespace fauxlet::fakes
