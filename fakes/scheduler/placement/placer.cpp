#include "fakes/scheduler/placement/placer.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "fakes/scheduler/allocator/allocation.hpp"
#include "fakes/scheduler/filters/node_filters.hpp"

namespace fauxlet::fakes::scheduler {

std::string shape_of(const Applicant& applicant) {
  const kube::Pod& pod = applicant.profile.pod;
  Json shape = Json::list({pod.ns(), pod.labels()});
  for (const std::string_view field : {"nodeSelector", "affinity", "tolerations", "topologySpreadConstraints",
                                       "priority", "preemptionPolicy", "resources", "overhead"}) {
    shape.push(pod.spec()[field]);
  }
  for (const Json& container : pod.all_containers()) {
    shape.push(Json::list({container["resources"]["requests"], container["ports"]}));
  }
  for (const ResourceNeed& need : applicant.profile.needs) shape.push(need.amount.str());
  for (const kube::ResourceClaim& claim : applicant.claims) shape.push(claim.allocated() ? claim.uid() : claim.spec());
  return shape.dump();
}

Result<Placement, Refusal> Placer::place(const Applicant& applicant, const Json& siblings, Time now) {
  if (cluster_.nodes().empty()) {
    return Refusal{.message = "no nodes available to schedule pods", .obstacles = {Obstacle::NodeRules}};
  }
  // What an allocated claim allows depends on its status, which the cluster's version does not cover.
  if (std::ranges::any_of(applicant.claims, &kube::ResourceClaim::allocated)) {
    return examine_nodes(applicant, siblings, now);
  }

  if (std::exchange(refusals_version_, cluster_.version()) != cluster_.version()) refusals_.clear();
  if (!refusals_.empty()) {
    if (const auto known = refusals_.find(shape_of(applicant)); known != refusals_.end()) return known->second;
  }
  Result<Placement, Refusal> outcome = examine_nodes(applicant, siblings, now);
  if (!outcome && !outcome.error().is_error) refusals_.emplace(shape_of(applicant), outcome.error());
  return outcome;
}

Result<Placement, Refusal> Placer::examine_nodes(const Applicant& applicant, const Json& siblings, Time now) {
  const PodProfile& pod = applicant.profile;
  Result<Filters> filters = Filters::prepare(cluster_, applicant, now);
  if (!filters) return Diagnosis::ruled_out(pod, cluster_.nodes().size(), filters.error().message);
  const Scorer scorer(cluster_.census(), pod, filters->pod_affinity(), siblings);
  const std::optional<std::set<std::string>>& named = filters->named_nodes();

  std::optional<Survey> found;
  if (const std::optional<Nodes> few = shortlist(applicant, *filters))
    found.emplace(survey(*few, pod, *filters, scorer));
  // No other node fits either, but the message has to say why not.
  if (!found || (found->fitting.empty() && !named)) found.emplace(survey(cluster_.nodes(), pod, *filters, scorer));

  if (!found->error.empty()) {
    return Refusal{.message = "running \"DynamicResources\" filter plugin: " + found->error, .is_error = true};
  }
  if (found->fitting.empty()) {
    Refusal refusal = found->diagnosis.conclude(filters->claims().applies(), filters->claims().claim_to_deallocate());
    if (named && named->size() == 1) refusal.only_node = *named->begin();
    return refusal;
  }
  const std::size_t best = choose_best(found->fitting, scorer);
  return settle_on(*found->fitting[best], found->devices[best], applicant);
}

/// The only nodes that can fit, where that is known without asking each.
std::optional<Placer::Nodes> Placer::shortlist(const Applicant& applicant, const Filters& filters) const {
  std::optional<std::set<std::string>> names = filters.named_nodes();
  for (const kube::ResourceClaim& claim : applicant.claims) {
    if (!names) names = nodes_named_by(claim.allocation()["nodeSelector"]);
  }
  if (names) {
    Nodes nodes;
    for (const std::string& name : *names) {
      if (const NodeState* node = cluster_.node(name)) nodes.push_back(node);
    }
    return nodes;
  }
  const Json& hostname = applicant.profile.pod.spec()["nodeSelector"][kHostnameLabel];
  if (hostname.is_null()) return std::nullopt;
  return cluster_.nodes_with_hostname(hostname.str());
}

Placer::Survey Placer::survey(const Nodes& nodes, const PodProfile& pod, Filters& filters, const Scorer& scorer) {
  Survey found{.diagnosis = Diagnosis(pod, cluster_.nodes().size())};
  const bool sampling = nodes.size() > kSmallCluster;
  std::size_t ideal = 0;
  for (std::size_t step = 0; step < nodes.size() && ideal < kSample; ++step) {
    const NodeState& node = *nodes[sampling ? next_start_++ % nodes.size() : step];
    Result<DeviceChoice, Rejection> verdict = filters.check(node);
    if (verdict) {
      found.fitting.push_back(&node);
      found.devices.push_back(*std::move(verdict));
      if (sampling && scorer.is_ideal(node)) ++ideal;
    } else if (!verdict.error().error.empty()) {
      found.error = verdict.error().error;
      break;
    } else if (found.fitting.empty()) {
      found.diagnosis.add(node, verdict.error());
    }
  }
  return found;
}

std::size_t Placer::choose_best(const Nodes& fitting, const Scorer& scorer) {
  if (fitting.size() == 1) return 0;
  const std::vector<std::int64_t> scores = scorer.score(fitting);
  const std::int64_t highest = std::ranges::max(scores);
  std::vector<std::size_t> best;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    if (scores[index] == highest) best.push_back(index);
  }
  return best[random_.below(best.size())];
}

Placement Placer::settle_on(const NodeState& node, const DeviceChoice& devices, const Applicant& applicant) {
  Placement placement{.node = node.node.name(), .extended_mappings = devices.wanted->extended_mappings};
  for (const kube::ResourceClaim& claim : applicant.claims) {
    if (claim.allocated()) placement.claims.push_back({.claim = claim});
  }
  const Demand& demand = devices.wanted->demand;
  std::vector<Json> allocations = to_allocations(demand, devices.picks, placement.node, random_);
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    placement.claims.push_back({demand.claims[index], std::move(allocations[index])});
  }
  return placement;
}

}  // namespace fauxlet::fakes::scheduler
