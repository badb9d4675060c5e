#include "sim/explain/supply.hpp"

#include <fmt/format.h>

#include <set>

#include "fakes/scheduler/allocator/search.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {

using fakes::scheduler::Demand;

std::vector<Json> ways_to_meet(const Json& request) {
  const std::span<const Json> subrequests = request["firstAvailable"].items();
  return subrequests.empty() ? std::vector<Json>{request["exactly"]}
                             : std::vector(subrequests.begin(), subrequests.end());
}

Supply::Supply(const Evidence& evidence, fakes::scheduler::Inventory& live)
    : evidence_(evidence), live_(live), idle_(live.minor_version()) {
  for (fakes::scheduler::Inventory* inventory : {&live_, &idle_}) {
    for (const auto& [key, each] : evidence.all(kube::kDeviceClasses)) inventory->update_class({}, each);
    for (const auto& [key, rule] : evidence.all(kube::kDeviceTaintRules)) inventory->update_taint_rule({}, rule);
  }
  for (const auto& [key, node] : evidence.all(kube::kNodes)) nodes_.emplace_back(node);
  add_slices();
  for (const auto& [key, object] : evidence.all(kube::kResourceClaims)) {
    const kube::ResourceClaim claim = object;
    live_.hold(claim.allocation());
    for (const kube::AllocatedDevice& device : claim.devices()) {
      if (!device.admin_access()) holders_[device.id()].push_back(claim);
    }
  }
}

void Supply::add_slices() {
  std::set<std::string> named;
  for (const auto& [key, object] : evidence_.all(kube::kResourceSlices)) {
    kube::ResourceSlice slice = object;
    named.insert(slice.node_name());
    for (const Json& device : slice.devices()) named.insert(device["nodeName"].str());
    // Without the nodes' labels, a shortage is certain only if it holds with every device in reach.
    if (!evidence_.covers(kube::kNodes) && slice.node_name().empty()) {
      slice.edit().edit("spec").set("allNodes", true).erase("perDeviceNodeSelection");
    }
    live_.update_slice({}, slice);
    idle_.update_slice({}, slice);
  }
  named.erase("");
  if (named.empty() && nodes_.empty()) named.insert("any");
  for (const std::string& name : named) {
    if (!evidence_.find(kube::kNodes, {"", name})) nodes_.emplace_back(kube::Object(kube::kNodes, {"", name}));
  }
}

const Survey& Supply::survey(const std::vector<kube::ResourceClaim>& claims) {
  std::string specs;
  for (const kube::ResourceClaim& claim : claims) specs += claim.spec().dump();
  auto known = surveys_.find(specs);
  if (known == surveys_.end()) known = surveys_.emplace(std::move(specs), make_survey(claims)).first;
  return known->second;
}

std::optional<LinkStatus> Supply::missing_class(const std::vector<kube::ResourceClaim>& claims) const {
  for (const kube::ResourceClaim& claim : claims) {
    for (const Json& request : claim.requests()) {
      for (const Json& way : ways_to_meet(request)) {
        const std::string& name = way["deviceClassName"].str();
        if (live_.device_class(name)) continue;
        if (!evidence_.covers(kube::kDeviceClasses)) return not_collected(kube::kDeviceClasses);
        std::vector<std::string> names;
        for (const auto& [key, each] : evidence_.all(kube::kDeviceClasses)) names.push_back(key.name);
        return class_missing(request["name"].str(), name, names);
      }
    }
  }
  return std::nullopt;
}

Survey Supply::make_survey(const std::vector<kube::ResourceClaim>& claims) const {
  Survey survey{.shortage = missing_class(claims)};
  if (survey.shortage) return survey;
  const Demand now = *Demand::of(live_, claims);
  const Demand when_idle = *Demand::of(idle_, claims);
  if (!now.requests.empty() && !evidence_.covers(kube::kResourceSlices))
    return {.shortage = not_collected(kube::kResourceSlices)};

  std::string fault;
  for (const kube::Node& node : nodes_) {
    const auto picks = find_devices(now, live_.devices_on(node));
    if (picks) {
      survey.free.push_back(node);
    } else if (contains(picks.error().message, ": CEL ")) {
      survey.erring.push_back(node);
    } else if (find_devices(when_idle, idle_.devices_on(node))) {
      survey.held.push_back(node);
    } else if (fault.empty()) {
      fault = picks.error().message;
    }
  }
  if (!survey.free.empty()) return survey;

  if (!survey.erring.empty()) {
    survey.shortage = selector_error({now, live_, survey.erring});
  } else if (!survey.held.empty()) {
    survey.shortage = devices_in_use({now, live_, survey.held}, holders_);
  } else if (contains(fault, ": CEL ")) {
    survey.shortage = selector_error({when_idle, idle_, nodes_});
  } else {
    survey.shortage = too_few_devices({when_idle, idle_, nodes_});
    // The claim's name is left out, since claims with equal specs share the survey.
    if (fault.starts_with("claim ")) fault.erase(0, fault.find(": ") + 2);
    if (!fault.empty()) survey.shortage->facts.push_back({"the allocator says", fault});
  }
  return survey;
}

LinkStatus Supply::holders_on(const std::vector<kube::Node>& held,
                              const std::vector<kube::ResourceClaim>& claims) const {
  const Demand demand = *Demand::of(live_, claims);
  return devices_in_use({demand, live_, held}, holders_);
}

LinkStatus Supply::error_on(const kube::Node& erring, const std::vector<kube::ResourceClaim>& claims) const {
  const Demand demand = *Demand::of(live_, claims);
  const std::vector<kube::Node> nodes = {erring};
  return selector_error({demand, live_, nodes}).value();
}

}  // namespace fauxlet::sim::explain
