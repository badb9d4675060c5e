#include "fakes/kubelet/pods/device_health.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/kube/device_requests.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

/// By the name of a resource or a claim, then by the ID of a device.
using Conditions = std::map<std::string, std::map<std::string, DeviceCondition>>;

std::string_view word_for(DeviceCondition::Health health) {
  if (health == DeviceCondition::Health::Unknown) return "Unknown";
  return health == DeviceCondition::Health::Healthy ? "Healthy" : "Unhealthy";
}

void add_claim_conditions(const kube::Pod& pod, const Json& container, const DraManager& claims,
                          Conditions& conditions) {
  for (const kube::PodClaim& entry : pod.claims()) {
    const HeldClaim* held = claims.held_for(pod, entry.claim_name);
    if (held == nullptr) continue;
    for (const Json& use : container["resources"]["claims"].items()) {
      if (use["name"] != entry.entry) continue;
      const kube::DeviceRequest request{entry.claim_name, use["request"].str()};
      const std::string name = "claim:" + entry.entry + (request.request.empty() ? "" : "/" + request.request);
      for (const auto& [driver, devices] : held->drivers) {
        for (const HeldDevice& device : devices) {
          if (!request.selects(device.requests)) continue;
          const std::string id = device.cdi_ids.empty() ? fmt::format("{}/{}/{}", driver, device.pool, device.device)
                                                        : device.cdi_ids.front();
          // An ID may be listed once, though drivers often give all of a claim's devices the same first CDI ID.
          DeviceCondition condition = claims.drivers().condition_of(driver, device.pool, device.device);
          const auto [listed, fresh] = conditions[name].try_emplace(id, condition);
          if (!fresh && condition.health == DeviceCondition::Health::Unhealthy) listed->second = std::move(condition);
        }
      }
    }
  }
}

Json resource_statuses(const Conditions& conditions, bool with_messages) {
  Json statuses;
  for (const auto& [name, devices] : conditions) {
    Json status = Json::map({{"name", name}});
    for (const auto& [id, condition] : devices) {
      Json device = Json::map({{"resourceID", id}, {"health", word_for(condition.health)}});
      if (with_messages && !condition.message.empty()) device.set("message", condition.message);
      status.edit("resources").push(std::move(device));
    }
    statuses.push(std::move(status));
  }
  return statuses;
}

}  // namespace

Json with_device_health(Json status, const kube::Pod& pod, const DraManager& claims, const DeviceManager& devices,
                        const Features& features) {
  if (!features.enabled(Gate::ResourceHealthStatus) || status["containerStatuses"].empty()) return status;
  for (Json& reported : status.edit("containerStatuses").edit_items()) {
    const std::string name = reported["name"].str();
    Conditions conditions;
    for (const plugin::ResourceDevices& granted : devices.granted(pod.uid(), name)) {
      for (const std::string& id : granted.device_ids) {
        conditions[granted.resource_name][id] = devices.plugins().condition_of(granted.resource_name, id);
      }
    }
    add_claim_conditions(pod, pod.spec()["containers"].item_with("name", name), claims, conditions);
    if (conditions.empty()) {
      reported.erase("allocatedResourcesStatus");
    } else {
      reported.set("allocatedResourcesStatus",
                   resource_statuses(conditions, features.enabled(Gate::ResourceHealthStatusMessage)));
    }
  }
  return status;
}

}  // namespace fauxlet::fakes::kubelet
