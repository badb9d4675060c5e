#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fakes/scheduler/allocator/search.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/selectors.hpp"
#include "sim/explain/shortage.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using fakes::scheduler::Counter;
using fakes::scheduler::Device;
using fakes::scheduler::Option;

bool selected(const Option& option, const Device& device) {
  return passes_all(option.class_selectors, device) && passes_all(option.own_selectors, device);
}

/// The offers that some option selects.
std::vector<Offer> wanted_offers(const Comparison& comparison) {
  std::vector<Offer> offers = offers_in(comparison);
  std::erase_if(offers, [&](const Offer& offer) {
    return std::ranges::none_of(comparison.demand.requests, [&](const std::vector<Option>& options) {
      return std::ranges::any_of(options, [&](const Option& option) { return selected(option, *offer.device); });
    });
  });
  return offers;
}

std::string holder_text(const kube::ResourceClaim& claim) {
  std::vector<std::string> pods;
  for (const Json& consumer : claim.consumers()) pods.push_back(consumer["name"].str());
  return fmt::format("claim {} ({})", claim.key().str(), pods.empty() ? "reserved for no pod" : "pod " + listed(pods));
}

/// Itself if it is held, or else those that draw on its counters.
std::vector<const Device*> in_the_way_of(const Device& device) {
  if (device.holding().in_use()) return {&device};
  std::vector<const Device*> rivals;
  for (const fakes::scheduler::CounterUse& use : device.counters()) {
    for (const auto& [other, amount] : use.counter->users) {
      if (other->holding().in_use()) rivals.push_back(other);
    }
  }
  return rivals;
}

/// Whether the node would meet the demand if its devices drew on no counters.
bool fits_without_counters(const Comparison& comparison, const kube::Node& node) {
  fakes::scheduler::Inventory plain(comparison.inventory.minor_version());
  for (const auto& [key, each] : comparison.evidence.all(kube::kDeviceClasses)) plain.update_class({}, each);
  for (const auto& [key, rule] : comparison.evidence.all(kube::kDeviceTaintRules)) plain.update_taint_rule({}, rule);
  std::set<const fakes::scheduler::Slice*> slices;
  for (const Device* device : comparison.inventory.devices_on(node).devices)
    slices.insert(device->slice().pool->begin(), device->slice().pool->end());
  for (const fakes::scheduler::Slice* slice : slices) {
    kube::Object copy = slice->object;
    for (Json& device : copy.edit().edit_at({"spec", "devices"}).edit_items()) device.erase("consumesCounters");
    plain.update_slice({}, copy);
  }
  const auto demand = fakes::scheduler::Demand::of(plain, comparison.demand.claims);
  return demand && find_devices(*demand, plain.devices_on(node));
}

std::string counter_name(const Counter& counter) {
  return fmt::format("counter {} of set {}", counter.name, counter.set);
}

/// The counters of which these devices together want more than there is.
std::vector<Fact> exhausted_counters(const std::vector<const Device*>& devices) {
  std::vector<Fact> facts;
  std::set<const Counter*> seen;
  for (const Device* device : devices) {
    for (const fakes::scheduler::CounterUse& use : device->counters()) {
      if (!seen.insert(use.counter).second) continue;
      kube::Quantity wanted;
      std::vector<std::string> shares;
      for (const auto& [user, amount] : use.counter->users) {
        if (std::ranges::count(devices, user) == 0) continue;
        wanted += amount;
        shares.push_back(fmt::format("{} takes {}", user->id().device, amount.str()));
      }
      if (wanted > use.counter->total && facts.size() < kShown)
        facts.push_back(
            {counter_name(*use.counter), fmt::format("has {}; {}", use.counter->total.str(), listed(shares))});
    }
  }
  return facts;
}

std::optional<LinkStatus> counters_run_out(const Comparison& comparison, const std::vector<Offer>& offers, Fact wants) {
  for (const kube::Node& node : comparison.nodes) {
    std::vector<const Device*> devices;
    for (const Offer& offer : offers) {
      if (offer.node == &node) devices.push_back(offer.device);
    }
    std::vector<Fact> facts = exhausted_counters(devices);
    if (facts.empty() || !fits_without_counters(comparison, node)) continue;
    facts.insert(facts.begin(), std::move(wants));
    LinkStatus verdict = LinkStatus::broken(
        Code::NoMatchingDevice,
        fmt::format("Node {} has matching devices, but they share counters that do not suffice for all of them.",
                    node.name()),
        facts, "Ask for fewer devices, or for smaller partitions.");
    verdict.nodes = {node.name()};
    return verdict;
  }
  return std::nullopt;
}

}  // namespace

LinkStatus no_combination(const Comparison& comparison) {
  const std::vector<Offer> offers = wanted_offers(comparison);
  std::map<std::string, std::vector<const Device*>> by_node;
  for (const Offer& offer : offers) by_node[offer.node->name()].push_back(offer.device);
  const auto best = std::ranges::max_element(by_node, {}, [](const auto& node) { return node.second.size(); });

  std::vector<std::string> wants;
  std::set<std::string> nodes;
  for (const std::vector<Option>& options : comparison.demand.requests) {
    const Option& first = options.front();
    wants.push_back(
        fmt::format("{} of {}", first.all ? "all" : std::to_string(first.count), first.device_class.name()));
    for (const Option& option : options) {
      const auto served =
          std::ranges::find_if(offers, [&](const Offer& offer) { return selected(option, *offer.device); });
      if (served != offers.end()) nodes.insert(served->node->name());
    }
  }
  std::vector<Fact> facts = {{"the requests want", join(wants, " and ")}};
  if (std::optional<LinkStatus> verdict = counters_run_out(comparison, offers, facts.front()))
    return *std::move(verdict);
  for (const auto& [attribute, distinct] : comparison.demand.constraints) {
    facts.push_back({distinct ? "with different values of" : "with one value of", attribute});
  }
  if (best != by_node.end()) {
    std::vector<std::string> devices;
    for (const Device* device : best->second) {
      std::vector<std::string> values;
      for (const auto& constraint : comparison.demand.constraints)
        values.push_back(value_text(device->attribute(constraint.attribute)));
      devices.push_back(device->id().device + (values.empty() ? "" : " (" + join(values, ", ") + ")"));
    }
    facts.push_back({"nearest: node " + best->first, listed(devices)});
    nodes.insert(best->first);
  }
  const bool constrained = !comparison.demand.constraints.empty();
  LinkStatus verdict =
      LinkStatus::broken(Code::NoMatchingDevice,
                         fmt::format("Devices match each request, but no node has a set that meets {}.",
                                     constrained ? "the constraints" : "all of them at once"),
                         facts,
                         constrained ? "Drop the constraint, or ask for fewer devices under it."
                                     : "Ask for fewer devices. All devices of a pod must be within reach of one node.");
  verdict.nodes.assign(nodes.begin(), nodes.end());
  return verdict;
}

LinkStatus devices_in_use(const Comparison& comparison, const Holders& holders) {
  LinkStatus verdict =
      LinkStatus::broken(Code::DevicesInUse, "Enough devices match, but other claims hold them.", {},
                         "Wait for a holder to finish, or delete it; or add devices, or loosen the request.");
  std::set<const Device*> held;
  std::set<const Counter*> counters;
  for (const Offer& offer : wanted_offers(comparison)) {
    for (const auto& [counter, amount] : offer.device->counters()) {
      if (offer.device->holding().in_use() || amount <= counter->left() || !counters.insert(counter).second) continue;
      if (counters.size() > kShown) break;
      verdict.facts.push_back(
          {counter_name(*counter), fmt::format("has {} of {} left; {} takes {}", counter->left().str(),
                                               counter->total.str(), offer.device->id().device, amount.str())});
    }
    for (const Device* device : in_the_way_of(*offer.device)) {
      if (!held.insert(device).second || held.size() > kShown) continue;
      std::vector<std::string> names;
      for (const kube::ResourceClaim& claim : holders.at(device->id())) names.push_back(holder_text(claim));
      verdict.facts.push_back({device->id().str(), (device->shareable() ? "shared by " : "held by ") + listed(names)});
    }
  }
  if (held.size() > kShown) verdict.facts.push_back({"and", counted(held.size() - kShown, "more held device")});
  verdict.nodes = {comparison.nodes.front().name()};
  return verdict;
}

}  // namespace fauxlet::sim::explain
