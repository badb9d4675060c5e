#include "sim/explain/shortage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fakes/scheduler/allocator/capacity.hpp"
#include "fakes/scheduler/allocator/search.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/explain/selectors.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using fakes::scheduler::Device;
using fakes::scheduler::Option;
using fakes::scheduler::Selector;

struct Offer {
  const Device* device = nullptr;
  const kube::Node* node = nullptr;
};

/// Node by node; a device that several nodes reach comes once for each.
std::vector<Offer> offers_in(const Comparison& comparison) {
  std::vector<Offer> offers;
  for (const kube::Node& node : comparison.nodes) {
    for (const Device* device : comparison.inventory.devices_on(node).devices) offers.push_back({device, &node});
  }
  return offers;
}

std::ptrdiff_t passed(const std::vector<const Selector*>& selectors, const Device& device) {
  return std::ranges::count_if(selectors, [&](const Selector* each) { return device.verdict(*each).value_or(false); });
}

bool passes_all(const std::vector<const Selector*>& selectors, const Device& device) {
  return passed(selectors, device) == std::ssize(selectors);
}

bool selected(const Option& option, const Device& device) {
  return passes_all(option.class_selectors, device) && passes_all(option.own_selectors, device);
}

std::string one_line(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string& line : split(trim(text), '\n')) lines.emplace_back(trim(line));
  return join(lines, " ");
}

LinkStatus shown_on(const kube::Node& node, LinkStatus verdict) {
  verdict.nodes = {node.name()};
  return verdict;
}

LinkStatus describe_error(const std::string& owner, const Selector& selector, const Offer& offer) {
  const std::string error = one_line(offer.device->verdict(selector).error().message);
  std::vector<std::string> names;
  for (const std::string_view group : {"attributes", "capacity"}) {
    for (const auto& [name, value] : offer.device->spec()[group].members())
      names.push_back(name.substr(name.find('/') + 1));
  }
  std::vector<Fact> facts;
  if (selector) facts.push_back({"selector", one_line(selector->expression())});
  facts.push_back({"error", error});
  facts.push_back({offer.device->id().str() + " has", names.empty() ? "no attributes" : join(names, ", ")});

  std::string fix = "Correct the expression.";
  if (contains(error, "no such key: ")) {
    const std::string key = error.substr(error.rfind(' ') + 1);
    const std::string meant = lookalike(key, names);
    fix = meant == key
              ? fmt::format("Correct the domain of {}; one that is written without a domain has its driver's, {}.", key,
                            offer.device->id().driver)
          : meant.empty()
              ? fmt::format("Correct the name {}, or, if only some devices have it, test for it first with has().", key)
              : fmt::format("Replace {} with {}.", key, meant);
  }
  return shown_on(
      *offer.node,
      LinkStatus::broken(
          Code::SelectorError,
          fmt::format("A selector of {} fails to evaluate, which ends every attempt to schedule the pod.", owner),
          facts, fix));
}

std::optional<LinkStatus> error_of(const Option& option, const std::vector<Offer>& offers) {
  for (const Offer& offer : offers) {
    const auto fails = [&](const Selector* each) { return !offer.device->verdict(*each).value_or(false); };
    const auto of_class = std::ranges::find_if(option.class_selectors, fails);
    const bool in_class = of_class == option.class_selectors.end();
    const auto first = in_class ? std::ranges::find_if(option.own_selectors, fails) : of_class;
    if ((in_class && first == option.own_selectors.end()) || offer.device->verdict(**first).ok()) continue;
    return describe_error(in_class ? "request " + option.name : "DeviceClass " + option.device_class.name(), **first,
                          offer);
  }
  return std::nullopt;
}

LinkStatus empty_class(const Option& option, const std::vector<Offer>& offers) {
  std::vector<Fact> facts;
  for (const Json& selector : option.device_class.spec()["selectors"].items()) {
    facts.push_back({"the class selects", one_line(selector["cel"]["expression"].str())});
  }
  std::vector<std::string> drivers;
  for (const Offer& offer : offers) drivers.push_back(offer.device->id().driver);
  facts.push_back({"drivers with devices", listed(drivers)});
  return LinkStatus::broken(
      Code::NoSlices,
      fmt::format("No published device that a node can reach belongs to DeviceClass {}, which request {} names.",
                  option.device_class.name(), option.name),
      facts,
      "Check that the driver runs on the nodes and publishes its devices (kubectl get resourceslices), and that the "
      "class selects them.");
}

LinkStatus nearest_miss(const Comparison& comparison, const Option& option, const std::vector<Offer>& of_class) {
  const std::vector<const Selector*> parts = split_selectors(option.own_selectors, comparison.inventory);
  const Offer nearest =
      std::ranges::max(of_class, {}, [&](const Offer& offer) { return passed(parts, *offer.device); });
  std::vector<Fact> facts;
  for (const Selector* part : parts) {
    if (nearest.device->verdict(*part).value_or(false)) continue;
    std::vector<std::string> values;
    for (const Offer& offer : of_class) values.push_back(values_read(*part, *offer.device));
    const std::string own = values_read(*part, *nearest.device);
    std::erase(values, own);
    facts.push_back({"the request wants", one_line((*part)->expression())});
    facts.push_back({"nearest: " + nearest.device->id().str(), own});
    if (!values.empty()) facts.push_back({"others of the class", listed(values)});
  }
  return shown_on(*nearest.node,
                  LinkStatus::broken(Code::NoMatchingDevice,
                                     fmt::format("No device of DeviceClass {} passes the selectors of request {}.",
                                                 option.device_class.name(), option.name),
                                     facts, "Ask for values that a device has, or add a device that has these."));
}

bool large_enough(const Option& option, const Device& device) {
  return fakes::scheduler::capacity_to_consume(device.spec()["capacity"], option.capacity_requests).has_value();
}

LinkStatus unusable(const Option& option, const Offer& offer) {
  const Device& device = *offer.device;
  const bool tainted = !device.tolerated_by(option.tolerations);
  const auto shown = [](const Json& value) { return value.empty() ? "none" : to_flow_yaml(value); };
  return shown_on(
      *offer.node,
      LinkStatus::broken(
          Code::NoMatchingDevice,
          fmt::format("The devices that request {} selects {}.", option.name,
                      tainted ? "have a taint that it does not tolerate" : "cannot give the capacity that it asks for"),
          {{tainted ? "the request tolerates" : "the request wants",
            shown(tainted ? option.tolerations : option.capacity_requests)},
           {"nearest: " + device.id().str(), shown(tainted ? device.taints() : device.spec()["capacity"])}},
          tainted ? "Remove the taint, or tolerate it in the request."
                  : "Ask for an amount that the device has and its request policy allows."));
}

/// None if some node has enough devices for this option alone.
std::optional<LinkStatus> shortage_of(const Comparison& comparison, const Option& option, std::vector<Offer> offers) {
  const std::vector<Offer> everything = offers;
  // Leaves the offers alone if none would remain, so that the verdict can show the nearest.
  const auto keep = [&offers](const auto& test) {
    if (std::ranges::none_of(offers, test, &Offer::device)) return false;
    std::erase_if(offers, [&](const Offer& offer) { return !test(offer.device); });
    return true;
  };
  std::optional<LinkStatus> error = error_of(option, everything);
  if (!keep([&](const Device* device) { return passes_all(option.class_selectors, *device); })) {
    return error ? error : empty_class(option, everything);
  }
  if (!keep([&](const Device* device) { return passes_all(option.own_selectors, *device); })) {
    return error ? error : nearest_miss(comparison, option, offers);
  }
  if (!keep([&](const Device* device) {
        return device->tolerated_by(option.tolerations) && large_enough(option, *device);
      })) {
    return unusable(option, offers.front());
  }

  std::map<std::string, std::vector<std::string>> by_node;
  for (const Offer& offer : offers) by_node[offer.node->name()].push_back(offer.device->id().device);
  const auto best = std::ranges::max_element(by_node, {}, [](const auto& node) { return node.second.size(); });
  if (option.all || std::ssize(best->second) >= option.count) return std::nullopt;
  LinkStatus verdict = LinkStatus::broken(
      Code::NoMatchingDevice, fmt::format("No node has as many matching devices as request {} asks for.", option.name),
      {{"the request wants", counted(static_cast<std::size_t>(option.count), "device")},
       {"nearest: node " + best->first,
        fmt::format("{} ({})", counted(best->second.size(), "device"), listed(best->second))}},
      "Lower the count or loosen the selectors. All devices of a pod must be within reach of one node.");
  verdict.nodes = {best->first};
  return verdict;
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

}  // namespace

std::optional<LinkStatus> selector_error(const Comparison& comparison) {
  const std::vector<Offer> offers = offers_in(comparison);
  for (const std::vector<Option>& options : comparison.demand.requests) {
    for (const Option& option : options) {
      if (std::optional<LinkStatus> error = error_of(option, offers)) return error;
    }
  }
  return std::nullopt;
}

LinkStatus too_few_devices(const Comparison& comparison) {
  const std::vector<Offer> offers = offers_in(comparison);
  for (const std::vector<Option>& options : comparison.demand.requests) {
    std::vector<LinkStatus> shortages;
    for (const Option& option : options) {
      if (std::optional<LinkStatus> shortage = shortage_of(comparison, option, offers)) shortages.push_back(*shortage);
    }
    if (shortages.size() < options.size()) continue;
    // The subrequest that came furthest speaks for the request.
    LinkStatus verdict = std::ranges::max(shortages, {}, &LinkStatus::code);
    if (options.size() > 1) verdict.summary += " No other subrequest can be met either.";
    return verdict;
  }
  return no_combination(comparison);
}

LinkStatus devices_in_use(const Comparison& comparison, const Holders& holders) {
  LinkStatus verdict =
      LinkStatus::broken(Code::DevicesInUse, "Enough devices match, but other claims hold them.", {},
                         "Wait for a holder to finish, or delete it; or add devices, or loosen the request.");
  std::set<const Device*> held;
  for (const Offer& offer : wanted_offers(comparison)) {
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
