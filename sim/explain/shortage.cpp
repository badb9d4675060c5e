#include "sim/explain/shortage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/platform/taint_rules.hpp"
#include "fakes/scheduler/allocator/capacity.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/explain/selectors.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using fakes::scheduler::Device;
using fakes::scheduler::Option;
using fakes::scheduler::Selector;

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
  static const Regex kDriver = Regex::of(R"(device\.driver\s*==\s*['"]([^'"]+)['"])");
  std::vector<Fact> facts;
  std::vector<std::string> meant;
  for (const Json& selector : option.device_class.spec()["selectors"].items()) {
    if (const auto named = kDriver.groups(selector["cel"]["expression"].str()); !named.empty()) meant = {named[1]};
    facts.push_back({"the class selects", one_line(selector["cel"]["expression"].str())});
  }
  std::vector<std::string> drivers;
  for (const Offer& offer : offers) drivers.push_back(offer.device->id().driver);
  facts.push_back({"drivers with devices", listed(drivers)});
  LinkStatus verdict = LinkStatus::broken(
      Code::NoSlices,
      fmt::format("No published device that a node can reach belongs to DeviceClass {}, which request {} names.",
                  option.device_class.name(), option.name),
      facts,
      "Check that the driver runs on the nodes and publishes its devices (kubectl get resourceslices), and that the "
      "class selects them.");
  verdict.drivers = meant;
  return verdict;
}

LinkStatus nearest_miss(const Comparison& comparison, const Option& option, const std::vector<Offer>& of_class) {
  const std::vector<const Selector*> parts = split_selectors(option.own_selectors, comparison.inventory);
  const Offer nearest =
      std::ranges::max(of_class, {}, [&](const Offer& offer) { return passed(parts, *offer.device); });
  std::vector<Fact> facts;
  for (const Selector* part : parts) {
    if (nearest.device->verdict(*part).value_or(false)) continue;
    const std::string own = values_read(*part, *nearest.device);
    std::vector<std::string> values;
    for (auto offer = of_class.begin(); offer != of_class.end() && values.size() < kShown; ++offer) {
      std::string value = values_read(*part, *offer->device);
      if (value != own && std::ranges::count(values, value) == 0) values.push_back(std::move(value));
    }
    facts.push_back({"the request wants", one_line((*part)->expression())});
    facts.push_back({"nearest: " + nearest.device->id().str(), own});
    if (!values.empty()) facts.push_back({"among the others", listed(values)});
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

std::string flow_or_none(const Json& value) { return value.empty() ? "none" : to_flow_yaml(value); }

LinkStatus too_small(const Option& option, const Device& device) {
  return LinkStatus::broken(
      Code::NoMatchingDevice,
      fmt::format("The devices that request {} selects cannot give the capacity that it asks for.", option.name),
      {{"the request wants", flow_or_none(option.capacity_requests)},
       {"nearest: " + device.id().str(), flow_or_none(device.spec()["capacity"])}},
      "Ask for an amount that the device has and its request policy allows.");
}

LinkStatus tainted(const Comparison& comparison, const Option& option, const Device& device) {
  const auto class_named = [&](const std::string& name) { return comparison.inventory.device_class(name); };
  const auto passes = [&](const Json& selectors) {
    return passes_all(comparison.inventory.compile(selectors), device);
  };
  std::vector<std::string> rules;
  for (const auto& [key, rule] : comparison.evidence.all(kube::kDeviceTaintRules)) {
    const Json& taint = rule.spec()["taint"];
    if (taint["effect"] != "None" && !kube::any_tolerates(option.tolerations, taint) &&
        fakes::taint_rule_selects(rule, device.id(), class_named, passes))
      rules.push_back(key.name);
  }
  return LinkStatus::broken(
      Code::NoMatchingDevice,
      fmt::format("The devices that request {} selects have a taint that it does not tolerate.", option.name),
      {{"the request tolerates", flow_or_none(option.tolerations)},
       {"nearest: " + device.id().str(), flow_or_none(device.taints())},
       {"tainted by", rules.empty() ? "its driver, in ResourceSlice " + device.slice().object.name()
                                    : "DeviceTaintRule " + listed(rules)}},
      rules.empty()
          ? "Remove what made the driver taint the device, or tolerate the taint in the request."
          : fmt::format("Delete the DeviceTaintRule {}, or tolerate its taint in the request.", listed(rules)));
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
    const Offer& nearest = offers.front();
    return shown_on(*nearest.node, nearest.device->tolerated_by(option.tolerations)
                                       ? too_small(option, *nearest.device)
                                       : tainted(comparison, option, *nearest.device));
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

}  // namespace fauxlet::sim::explain
