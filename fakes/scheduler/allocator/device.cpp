#include "fakes/scheduler/allocator/device.hpp"

#include <algorithm>
#include <utility>

namespace fauxlet::fakes::scheduler {

kube::Quantity Counter::left() const {
  kube::Quantity rest = total;
  for (const User& user : users) {
    if (user.device->holding().in_use()) rest -= user.amount;
  }
  return rest;
}

Device::Device(const Slice& slice, Json spec, const Holding& holding, TraitsPool& traits)
    : slice_(&slice),
      holding_(&holding),
      shareable_(spec["allowMultipleAllocations"].boolean()),
      spec_(std::move(spec)),
      taints_(spec_["taints"]),
      id_{slice.object.driver(), slice.object.pool(), spec_["name"].str()},
      traits_(traits.of(id_.driver, spec_)) {}

const Json& Device::location() const {
  const Json& shared = slice_->object.spec();
  return shared["perDeviceNodeSelection"].boolean() ? spec_ : shared;
}

const Json& Device::attribute(std::string_view name) const {
  const Json& attributes = spec_["attributes"];
  const Json& qualified = attributes[name];
  const std::size_t slash = name.find('/');
  if (!qualified.is_null() || slash == std::string_view::npos || name.substr(0, slash) != id_.driver) return qualified;
  return attributes[name.substr(slash + 1)];
}

bool Device::tolerated_by(const Json& tolerations) const {
  return std::ranges::all_of(taints_.items(), [&](const Json& taint) {
    return taint["effect"] == "None" || kube::any_tolerates(tolerations, taint);
  });
}

Slice::Slice(kube::ResourceSlice published, std::map<kube::DeviceId, Holding>& holdings, TraitsPool& traits)
    : object(std::move(published)) {
  for (const Json& set : object.spec()["sharedCounters"].items()) {
    for (const auto& [name, counter] : set["counters"].members()) {
      counters.push_back({set["name"].str(), name, kube::Quantity::of(counter["value"]), {}});
    }
  }
  devices.reserve(object.devices().size());
  for (const Json& device : object.devices()) {
    devices.emplace_back(*this, device, holdings[{object.driver(), object.pool(), device["name"].str()}], traits);
    draws_counters |= device.has("consumesCounters");
    maps_node_resources |= device.has("nodeAllocatableResourceMappings") || device.has("nodeAllocatableResources");
    has_binding_conditions |= !device["bindingConditions"].empty();
  }
}

bool reaches(const Json& location, const kube::Node& node) {
  if (!location["nodeName"].empty()) return location["nodeName"] == node.name();
  return location["allNodes"].boolean() ||
         (location.has("nodeSelector") && node.matches_selector(location["nodeSelector"]));
}

}  // namespace fauxlet::fakes::scheduler
