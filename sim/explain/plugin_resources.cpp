#include <fmt/format.h>

#include <algorithm>

#include "sim/explain/links.hpp"
#include "sim/explain/scheduling.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

kube::Quantity offered_by(const kube::Node& node, const std::string& resource) {
  return kube::Quantity::of(node.allocatable()[resource]);
}

NodePlaces in_both(const NodePlaces& few, const NodePlaces& many) {
  NodePlaces both;
  std::ranges::copy_if(few, std::back_inserter(both),
                       [&](std::size_t place) { return std::ranges::binary_search(many, place); });
  return both;
}

}  // namespace

LinkStatus Scheduling::none_offers(const std::string& resource, const kube::Quantity& amount) const {
  const std::vector<kube::Node>& nodes = supply_.nodes();
  if (!evidence_.covers(kube::kNodes) && std::ranges::all_of(nodes, &Json::empty, &kube::Node::allocatable))
    return not_collected(evidence_, kube::kNodes);
  const kube::Node best = std::ranges::max(nodes, {}, [&](const kube::Node& node) {
    return std::pair(offered_by(node, resource), kube::Quantity::of(node.status()["capacity"][resource]));
  });
  const kube::Quantity most = offered_by(best, resource);
  const kube::Quantity capacity = kube::Quantity::of(best.status()["capacity"][resource]);
  LinkStatus verdict = LinkStatus::broken(
      Code::ResourceUnavailable,
      fmt::format(
          "No node offers {}: no device plugin advertises it, and no DeviceClass has it as its extendedResourceName.",
          resource),
      {{"the pod requests", amount.str()}},
      "Install the device plugin, or get it running on the nodes that have the device.");
  verdict.nodes = {best.name()};
  if (best.allocatable().has(resource))
    verdict.facts.push_back({"nearest: node " + best.name(), fmt::format("allocatable {}, of a capacity of {}",
                                                                         most.str(), std::max(most, capacity).str())});
  if (capacity >= amount) {
    verdict.summary = fmt::format("Node {} has enough {}, but its device plugin calls devices unhealthy, or has gone.",
                                  best.name(), resource);
    verdict.fix = "Read the plugin's log on that node, and mend the devices or restart it.";
  } else if (!most.is_zero()) {
    verdict.summary = fmt::format("No node has as many {} as the pod requests.", resource);
    verdict.fix = "Ask for less. All devices of a pod must be on one node.";
  } else if (!best.allocatable().has(resource)) {
    std::vector<std::string> others;
    for (const kube::Node& node : nodes) {
      for (const auto& [name, offered] : kube::to_resource_list(node.allocatable())) {
        if (name.find('/') != std::string::npos && !offered.is_zero()) others.push_back(name);
      }
    }
    verdict.facts.push_back({"the nodes advertise", listed(others)});
    if (!others.empty()) verdict.fix += " If it runs, ask for the resource under the name that it advertises.";
  }
  return verdict;
}

std::optional<LinkStatus> Scheduling::held_by_pods(const NodePlaces& places, fakes::scheduler::Filters& filters,
                                                   const std::string& resource) const {
  LinkStatus verdict =
      LinkStatus::broken(Code::DevicesInUse, fmt::format("Nodes have enough {}, but other pods hold it.", resource), {},
                         "Wait for a holder to finish, or delete it; or add devices, or ask for fewer.");
  verdict.crowded = true;
  const std::string shortage = "Insufficient " + resource;
  for (auto place = places.begin(); place != places.end() && verdict.nodes.size() < kShown; ++place) {
    const kube::Node& node = supply_.nodes()[*place];
    const std::optional<fakes::scheduler::Rejection> rejection = refusal(filters, node);
    if (!rejection || std::ranges::count(rejection->reasons, shortage) == 0) continue;
    std::vector<std::string> holders;
    for (const auto& other : cluster_.node(node.name())->pods) {
      if (other->pod.requests().contains(resource)) holders.push_back("pod/" + other->pod.key().str());
    }
    verdict.facts.push_back(
        {"node " + node.name(), fmt::format("has {}, held by {}", offered_by(node, resource).str(), listed(holders))});
    verdict.nodes.push_back(node.name());
  }
  return verdict.nodes.empty() ? std::nullopt : std::optional(verdict);
}

std::optional<LinkStatus> Scheduling::obstacle_to_resource(const kube::Pod& pod, const std::string& resource) {
  const kube::Quantity amount = pod.requests()[resource];
  const auto [known, added] = offering_.try_emplace({resource, amount.str()});
  auto& [offering, verdict] = known->second;
  for (std::size_t place = 0; added && place < supply_.nodes().size(); ++place) {
    if (offered_by(supply_.nodes()[place], resource) >= amount) offering.push_back(place);
  }
  if (added && offering.empty()) verdict = none_offers(resource, amount);
  if (offering.empty()) return verdict;

  const fakes::scheduler::PodProfile profile = profile_of(pod);
  const fakes::scheduler::Applicant applicant{profile, {}, resources_offered_by_classes(profile, cluster_.inventory())};
  Result<fakes::scheduler::Filters> filters =
      fakes::scheduler::Filters::prepare(cluster_, applicant, evidence_.latest());
  if (!filters) return std::nullopt;
  const Reach& reach = reach_of(applicant, *filters);
  if (!reach.admitted.empty()) return std::nullopt;
  const NodePlaces chosen = in_both(reach.chosen, offering);
  std::optional<LinkStatus> held = held_by_pods(chosen, *filters, resource);
  return held ? held : refused_everywhere(applicant, *filters, chosen.empty() ? offering : chosen);
}

}  // namespace fauxlet::sim::explain
