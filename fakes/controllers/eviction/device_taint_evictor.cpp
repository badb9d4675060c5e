#include "fakes/controllers/eviction/device_taint_evictor.hpp"

#include <algorithm>

#include "fauxlet/cel/device_selector.hpp"

namespace fauxlet::fakes::controllers {
namespace {

std::string pool_id(const std::string& driver, const std::string& pool) { return driver + "/" + pool; }

std::vector<std::string> pool_of_slice(const kube::ResourceSlice& slice) {
  return {pool_id(slice.driver(), slice.pool())};
}

std::vector<std::string> pools_of_claim(const kube::ResourceClaim& claim) {
  std::vector<std::string> pools;
  for (const kube::AllocatedDevice& device : claim.devices()) pools.push_back(pool_id(device.driver(), device.pool()));
  return pools;
}

bool passes_selectors(const Json& selectors, const std::string& driver, const Json& device) {
  return std::ranges::all_of(selectors.items(), [&](const Json& selector) {
    const auto compiled =
        cel::DeviceSelector::compile(selector["cel"]["expression"].str(), cel::DeviceSelector::ConsumableCapacity::On);
    return compiled && compiled->matches(cel::Device(driver, device)).value_or(false);
  });
}

}  // namespace

DeviceTaintEvictor::DeviceTaintEvictor(Context& context)
    : Evictor(context, {.controller = "device-taint-eviction-controller",
                        .event_reason = "DeviceTaintManagerEviction",
                        .condition_reason = "DeletionByDeviceTaintManager",
                        .condition_message = "Device Taint manager: deleting due to NoExecute taint"}),
      claims_(context.caches.of(kube::kResourceClaims)),
      slices_(context.caches.of(kube::kResourceSlices)),
      rules_(context.caches.of(kube::kDeviceTaintRules)),
      classes_(context.caches.of(kube::kDeviceClasses)) {
  claims_.add_index("pools", pools_of_claim);
  slices_.add_index("pool", pool_of_slice);
  pods.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    if (before.node_name() != after.node_name()) consider(after);
  });
  claims_.on_change([this](const Object& before, const Object& after) {
    consider_consumers(before);
    consider_consumers(after);
  });
  slices_.on_change([this](const Object& before, const Object& after) {
    const std::string pool = pool_of_slice(after ? after : before).front();
    for (const Object& claim : claims_.indexed("pools", pool)) consider_consumers(claim);
  });
  rules_.on_change([this](const Object&, const Object&) { consider_all(); });
  classes_.on_change([this](const Object&, const Object&) { consider_all(); });
}

void DeviceTaintEvictor::consider_consumers(const kube::ResourceClaim& claim) {
  for (const Json& consumer : claim.consumers()) consider(pods.get({claim.ns(), consumer["name"].str()}));
}

void DeviceTaintEvictor::consider_all() {
  for (const auto& [key, claim] : claims_.objects()) consider_consumers(claim);
}

std::optional<Time> DeviceTaintEvictor::eviction_time(const kube::Pod& pod, Time noticed) {
  std::optional<Time> soonest;
  for (const std::string& name : pod.claim_names()) {
    const kube::ResourceClaim claim = claims_.get({pod.ns(), name});
    if (!claim.reserved_for(pod.uid())) continue;
    for (const kube::AllocatedDevice& device : claim.devices()) {
      for (const Json& taint : taints_of(device.id())) {
        const std::optional<Duration> borne = patience(device.json()["tolerations"], taint);
        if (taint["effect"] != "NoExecute" || !borne) continue;
        const Time added = parse_time(taint["timeAdded"].str()).value_or(noticed);
        soonest = std::min(std::min(added, Time::max() - *borne) + *borne, soonest.value_or(Time::max()));
      }
    }
  }
  return soonest;
}

std::vector<Json> DeviceTaintEvictor::taints_of(const kube::DeviceId& id) const {
  kube::ResourceSlice newest;
  Json device;
  for (const kube::ResourceSlice slice : slices_.indexed("pool", pool_id(id.driver, id.pool))) {
    if (!newest || slice.pool_generation() > newest.pool_generation()) {
      newest = slice;
      device = nullptr;
    }
    if (device.is_null() && slice.pool_generation() == newest.pool_generation()) {
      device = slice.spec()["devices"].item_with("name", id.device);
    }
  }
  if (device.is_null()) return {};
  std::vector<Json> taints(device["taints"].items().begin(), device["taints"].items().end());
  for (const auto& [key, rule] : rules_.objects()) {
    if (rule_selects(rule.spec()["deviceSelector"], id, device)) taints.push_back(rule.spec()["taint"]);
  }
  return taints;
}

bool DeviceTaintEvictor::rule_selects(const Json& selector, const kube::DeviceId& id, const Json& device) const {
  const auto differs = [&](const char* field, const std::string& own) {
    return selector.has(field) && selector[field] != own;
  };
  if (selector.is_null() || differs("driver", id.driver) || differs("pool", id.pool) || differs("device", id.device)) {
    return false;
  }
  const Object device_class = classes_.get({"", selector["deviceClassName"].str()});
  return (device_class || !selector.has("deviceClassName")) &&
         passes_selectors(device_class.spec()["selectors"], id.driver, device) &&
         passes_selectors(selector["selectors"], id.driver, device);
}

}  // namespace fauxlet::fakes::controllers
