#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kNotAllocatable = "must be a node allocatable resource name";

void check_multiplier(const Part& multiplier) {
  if (multiplier.present() && kube::Quantity::of(multiplier.json()).nanos() <= 0)
    multiplier.invalid("must be positive");
}

void check_capacity_key(const Part& key, const Json& capacities) {
  if (!key.present()) return;
  if (key.empty()) return key.invalid("capacityKey must not be an empty string");
  if (!capacities.has(key.str())) key.not_found(key.json());
}

/// The form of Kubernetes 1.36.
void check_resource_mapping(const Part& mapping, const std::string& resource, const Json& capacities) {
  if (contains(resource, "/") && !contains(resource, "kubernetes.io/"))
    mapping.invalid(resource, std::string(kNotAllocatable));
  if (mapping.empty()) mapping.invalid("", "at least one of allocationMultiplier or capacityKey must be set");
  check_multiplier(mapping["allocationMultiplier"]);
  check_capacity_key(mapping["capacityKey"], capacities);
}

void check_direct_mapping(const Part& mapping, const Json& capacities) {
  const bool by_capacity = mapping.has("capacityKey");
  check_capacity_key(mapping["capacityKey"], capacities);
  check_multiplier(mapping["capacityMultiplier"]);
  check_multiplier(mapping["deviceMultiplier"]);
  if (by_capacity && !mapping.has("capacityMultiplier"))
    mapping["capacityMultiplier"].required("capacityMultiplier is required when capacityKey is set");
  if (!by_capacity && mapping.has("capacityMultiplier"))
    mapping["capacityKey"].required("capacityKey is required when capacityMultiplier is set");
  if (by_capacity == mapping.has("deviceMultiplier"))
    mapping.invalid("", "must specify exactly one of: `capacityKey`, `deviceMultiplier`");
}

void check_device_overhead(const Part& overhead) {
  if (overhead.empty()) overhead.invalid("", "at least one of perPod or perContainer must be set");
  for (const std::string_view field : {"perPod", "perContainer"}) {
    if (kube::Quantity::of(overhead.json()[field]).nanos() < 0) overhead[field].invalid("must be non-negative");
  }
}

}  // namespace

void check_node_allocatable(const Part& device) {
  const Json& capacities = device.json()["capacity"];
  const Part mappings = device["nodeAllocatableResourceMappings"];
  for (const auto& member : mappings.json().members())
    check_resource_mapping(mappings.entry(member.key), member.key, capacities);

  const Part resources = device["nodeAllocatableResources"];
  for (const auto& [name, value] : resources.json().members()) {
    const Part resource = resources.entry(name);
    if (name != "cpu" && name != "memory" && !name.starts_with("hugepages-"))
      resource.invalid(name, std::string(kNotAllocatable));
    resource.require("at least one of mapping or overhead must be set");
    if (value.has("mapping")) check_direct_mapping(resource["mapping"], capacities);
    if (value.has("overhead")) check_device_overhead(resource["overhead"]);
  }
}

}  // namespace fauxlet::fakes::apiserver
