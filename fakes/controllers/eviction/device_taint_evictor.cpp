#include "fakes/controllers/eviction/device_taint_evictor.hpp"

#include <algorithm>

#include "fakes/platform/gated_kinds.hpp"
#include "fakes/platform/taint_rules.hpp"
#include "fauxlet/cel/device_selector.hpp"
#include "src/kube/pod_group.hpp"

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
    const auto compiled = cel::DeviceSelector::compile(selector["cel"]["expression"].str(), {.list_attributes = false});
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
  if (pod_groups(context.platform.features())) pods.add_index("group", kube::pod_group_index);
  const std::optional<kube::Resource> rules = device_taint_rules(context.platform.features());
  if (!rules) return;
  rules_ = &context.caches.of(*rules);
  rules_->on_change([this](const Object&, const Object&) { consider_all(); });
  classes_.on_change([this](const Object&, const Object&) { consider_all(); });
}

void DeviceTaintEvictor::consider_consumers(const kube::ResourceClaim& claim) {
  for (const Json& consumer : claim.consumers()) {
    const Key key{claim.ns(), consumer["name"].str()};
    if (!kube::is_pod_group(consumer)) {
      consider(pods.get(key));
    } else if (pod_groups(context.platform.features())) {
      for (const Object& pod : pods.indexed("group", key.str())) consider(pod);
    }
  }
}

void DeviceTaintEvictor::consider_all() {
  for (const auto& [key, claim] : claims_.objects()) consider_consumers(claim);
}

std::optional<Time> DeviceTaintEvictor::eviction_time(const kube::Pod& pod, Time noticed) {
  std::optional<Time> soonest;
  for (const std::string& name : pod.claim_names()) {
    const kube::ResourceClaim claim = claims_.get({pod.ns(), name});
    if (!kube::is_reserved_for(claim, pod)) continue;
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
  if (rules_ == nullptr) return taints;
  const auto class_named = [&](const std::string& name) { return classes_.get({"", name}); };
  const auto passes = [&](const Json& selectors) { return passes_selectors(selectors, id.driver, device); };
  for (const auto& [key, rule] : rules_->objects()) {
    if (taint_rule_selects(rule, id, class_named, passes)) taints.push_back(rule.spec()["taint"]);
  }
  return taints;
}

}  // namespace fauxlet::fakes::controllers
