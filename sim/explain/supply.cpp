#include "sim/explain/supply.hpp"

#include <fmt/format.h>

#include <algorithm>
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

NodePlaces Survey::among(const NodePlaces& places, Fit fit) const {
  NodePlaces found;
  std::ranges::copy_if(places, std::back_inserter(found), [&](std::size_t place) { return fits.at(place) == fit; });
  return found;
}

NodePlaces Survey::all(Fit fit) const {
  NodePlaces found;
  for (std::size_t place = 0; place < fits.size(); ++place) {
    if (fits[place] == fit) found.push_back(place);
  }
  return found;
}

Supply::Supply(const Evidence& evidence, fakes::scheduler::Inventory& live)
    : evidence_(evidence), live_(live), idle_(live.minor_version()), groups_(live, nodes_) {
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
        if (!evidence_.covers(kube::kDeviceClasses)) return not_collected(evidence_, kube::kDeviceClasses);
        std::vector<std::string> names;
        for (const auto& [key, each] : evidence_.all(kube::kDeviceClasses)) names.push_back(key.name);
        return class_missing(request["name"].str(), name, names);
      }
    }
  }
  return std::nullopt;
}

Survey Supply::make_survey(const std::vector<kube::ResourceClaim>& claims) {
  Survey survey{.shortage = missing_class(claims)};
  if (survey.shortage) return survey;
  const Demand now = *Demand::of(live_, claims);
  const Demand when_idle = *Demand::of(idle_, claims);
  if (!now.requests.empty() && !evidence_.covers(kube::kResourceSlices))
    return {.shortage = not_collected(evidence_, kube::kResourceSlices)};

  using enum Survey::Fit;
  std::string fault;
  const auto fit_of = [&](const kube::Node& node) {
    const auto picks = find_devices(now, live_.devices_on(node));
    if (picks) return Free;
    const std::vector<kube::Node> alone = {node};
    const bool faulty = picks.error().kind == fakes::scheduler::SearchFailure::Kind::Faulty;
    if (faulty && selector_error({evidence_, now, live_, alone})) return Erring;
    if (find_devices(when_idle, idle_.devices_on(node))) return Held;
    if (fault.empty()) fault = picks.error().message;
    return None;
  };
  // A shortage is described by a few nodes of each group.
  const auto [groups, singled_out] = groups_.sort_for(now);
  NodePlaces samples(singled_out.begin(), singled_out.end());
  survey.fits.resize(nodes_.size());
  for (const NodePlaces& group : groups) {
    const std::size_t first = samples.size();
    for (auto place = group.begin(); place != group.end() && samples.size() < first + kShown; ++place) {
      if (!singled_out.contains(*place)) samples.push_back(*place);
    }
    const Survey::Fit fit = samples.size() > first ? fit_of(nodes_[samples[first]]) : None;
    for (auto place = group.begin(); fit != None && place != group.end(); ++place) survey.fits[*place] = fit;
  }
  for (const std::size_t place : singled_out) survey.fits[place] = fit_of(nodes_[place]);
  std::ranges::sort(samples);
  if (!survey.among(samples, Free).empty()) return survey;

  if (const NodePlaces erring = survey.among(samples, Erring); !erring.empty()) {
    survey.shortage = error_on(nodes_[erring.front()], claims);
  } else if (!survey.among(samples, Held).empty()) {
    survey.shortage = holders_on(survey.all(Held), claims);
  } else {
    survey.shortage = too_few_devices({evidence_, when_idle, idle_, nodes_at(samples)});
    // The claim's name is left out, since claims with equal specs share the survey.
    if (fault.starts_with("claim ")) fault.erase(0, fault.find(": ") + 2);
    if (!fault.empty()) survey.shortage->facts.push_back({"the allocator says", fault});
  }
  return survey;
}

std::vector<kube::Node> Supply::nodes_at(std::span<const std::size_t> places) const {
  std::vector<kube::Node> nodes;
  for (const std::size_t place : places) nodes.push_back(nodes_[place]);
  return nodes;
}

LinkStatus Supply::holders_on(const NodePlaces& held, const std::vector<kube::ResourceClaim>& claims) const {
  const Demand demand = *Demand::of(live_, claims);
  const std::vector<kube::Node> shown = nodes_at(std::span(held).first(std::min(held.size(), kShown)));
  LinkStatus verdict = devices_in_use({evidence_, demand, live_, shown}, holders_);
  if (held.size() > kShown) verdict.facts.push_back({"and", "those of " + counted(held.size() - kShown, "more node")});
  return verdict;
}

LinkStatus Supply::error_on(const kube::Node& erring, const std::vector<kube::ResourceClaim>& claims) const {
  const Demand demand = *Demand::of(live_, claims);
  const std::vector<kube::Node> nodes = {erring};
  return selector_error({evidence_, demand, live_, nodes}).value();
}

}  // namespace fauxlet::sim::explain
