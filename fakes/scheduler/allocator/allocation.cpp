#include "fakes/scheduler/allocator/allocation.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <utility>

#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

using ClaimPicks = std::vector<const Pick*>;

void set_unless_empty(Json& map, std::string_view key, Json value) {
  if (!value.empty()) map.set(key, std::move(value));
}

Json result_of(const Pick& pick, Random& random) {
  const Device& device = *pick.device;
  Json result = Json::map({{"request", pick.option->name},
                           {"driver", device.id().driver},
                           {"pool", device.id().pool},
                           {"device", device.id().device}});
  if (pick.option->admin_access) result.set("adminAccess", true);
  if (device.shareable()) result.set("shareID", random.uuid());
  for (const auto& [name, amount] : pick.consumed) result.set_at({"consumedCapacity", name}, amount.str());
  set_unless_empty(result, "tolerations", pick.option->tolerations);
  set_unless_empty(result, "bindingConditions", device.spec()["bindingConditions"]);
  set_unless_empty(result, "bindingFailureConditions", device.spec()["bindingFailureConditions"]);
  return result;
}

std::vector<const Option*> chosen_options(const ClaimPicks& picks) {
  std::vector<const Option*> chosen;
  for (const Pick* pick : picks) {
    if (chosen.empty() || chosen.back() != pick->option) chosen.push_back(pick->option);
  }
  return chosen;
}

Json requests_of_class(const std::vector<const Option*>& chosen, const std::string& class_name) {
  Json names;
  for (const Option* option : chosen) {
    if (option->device_class.name() == class_name) names.push(option->name);
  }
  return names;
}

/// Each class's entries once, and then those of the claim that concern a chosen request.
Json configuration_of(const kube::ResourceClaim& claim, const ClaimPicks& picks, bool for_all_lists_none) {
  const std::vector<const Option*> chosen = chosen_options(picks);
  Json entries;
  const auto add = [&](Json entry) {
    const auto concerned = [&](const Option* option) { return option->is_among(entry["requests"]); };
    if (for_all_lists_none && std::ranges::all_of(chosen, concerned)) entry.erase("requests");
    entries.push(std::move(entry));
  };
  std::set<std::string_view> classes_done;
  for (const Option* option : chosen) {
    const kube::Object& device_class = option->device_class;
    if (!classes_done.insert(device_class.name()).second) continue;
    for (Json entry : device_class.spec()["config"].items()) {
      entry.set("source", "FromClass").set("requests", requests_of_class(chosen, device_class.name()));
      add(std::move(entry));
    }
  }
  for (Json entry : claim.spec()["devices"]["config"].items()) {
    const auto concerned = [&](const Option* option) { return option->is_among(entry["requests"]); };
    if (!entry["requests"].empty() && std::ranges::none_of(chosen, concerned)) continue;
    entry.set("source", "FromClaim");
    add(std::move(entry));
  }
  return entries;
}

bool same_requirement(const Json& left, const Json& right) {
  const auto values = [](const Json& requirement) {
    const std::vector<std::string> listed = requirement["values"].strings();
    return std::set<std::string>(listed.begin(), listed.end());
  };
  return left["key"] == right["key"] && left["operator"] == right["operator"] && values(left) == values(right);
}

void add_requirements(Json& term, const Json& other_term) {
  for (const auto& [kind, requirements] : other_term.members()) {
    for (const Json& requirement : requirements.items()) {
      const auto same = [&](const Json& present) { return same_requirement(present, requirement); };
      if (std::ranges::none_of(term[kind].items(), same)) term.edit(kind).push(requirement);
    }
  }
}

/// The nodes that reach all of the devices; null if every node does.
Json node_selector_of(const ClaimPicks& picks, std::string_view node_name) {
  Json term;
  for (const Pick* pick : picks) {
    const Json& location = pick->device->location();
    if (!location["nodeName"].empty() || pick->device->spec()["bindsToNode"].boolean()) {
      return kube::selector_for_node(node_name);
    }
    add_requirements(term, location["nodeSelector"]["nodeSelectorTerms"].item(0));
  }
  return term.empty() ? Json() : Json::map({{"nodeSelectorTerms", Json::list({term})}});
}

}  // namespace

std::vector<Json> to_allocations(const Demand& demand, const std::vector<Pick>& picks, std::string_view node_name,
                                 Random& random) {
  std::vector<ClaimPicks> by_claim(demand.claims.size());
  for (const Pick& pick : picks) by_claim[pick.option->claim].push_back(&pick);

  std::vector<Json> allocations;
  for (std::size_t claim = 0; claim < by_claim.size(); ++claim) {
    Json devices = Json::map();
    for (const Pick* pick : by_claim[claim]) devices.edit("results").push(result_of(*pick, random));
    set_unless_empty(devices, "config",
                     configuration_of(demand.claims[claim], by_claim[claim], demand.config_for_all_lists_none));
    Json allocation = Json::map({{"devices", std::move(devices)}});
    set_unless_empty(allocation, "nodeSelector", node_selector_of(by_claim[claim], node_name));
    allocations.push_back(std::move(allocation));
  }
  return allocations;
}

}  // namespace fauxlet::fakes::scheduler
