#include "fakes/scheduler/placement/placer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "fakes/scheduler/allocator/allocation.hpp"
#include "fakes/scheduler/filters/node_filters.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr std::string_view kNothingToDeallocate = "no new claims to deallocate";

bool meets_first_choices(const DeviceChoice& choice) {
  return std::ranges::all_of(choice.picks, [](const Pick& pick) { return pick.option->rank <= 1; });
}

/// 8 for each request that gets its first subrequest, 7 for its second, and so on.
std::int64_t subrequest_merit(const DeviceChoice& choice) {
  std::int64_t merit = 0;
  const Option* last = nullptr;
  for (const Pick& pick : choice.picks) {
    if (std::exchange(last, pick.option) != pick.option && pick.option->rank > 0) merit += 9 - pick.option->rank;
  }
  return merit;
}

bool belongs_to_group(const kube::ResourceClaim& claim, const Applicant& applicant) {
  const kube::Pod& pod = applicant.profile.pod;
  return applicant.group && std::ranges::any_of(pod.claims(), [&](const kube::PodClaim& entry) {
           return entry.claim_name == claim.name() && kube::group_provides(applicant.group, pod, entry);
         });
}

}  // namespace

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
  for (const std::string& name : applicant.profile.volume_claims) shape.push(name);
  return shape.dump();
}

Result<Placement, Refusal> Placer::place(const Applicant& applicant, Time now) {
  if (cluster_.nodes().empty()) {
    return Refusal{.message = "no nodes available to schedule pods", .obstacles = {Obstacle::NodeRules}};
  }
  // The cluster's version covers neither nominations nor the status of an allocated claim, and a shape does not
  // tell which containers name a node-allocatable claim.
  if (!applicant.nominated_node.empty() || !applicant.may_preempt ||
      (cluster_.inventory().maps_node_resources() && !applicant.claims.empty()) ||
      std::ranges::any_of(applicant.claims, &kube::ResourceClaim::allocated)) {
    return examine_nodes(applicant, now);
  }

  if (std::exchange(refusals_version_, cluster_.version()) != cluster_.version()) refusals_.clear();
  if (!refusals_.empty()) {
    if (const auto known = refusals_.find(shape_of(applicant)); known != refusals_.end()) return known->second;
  }
  Result<Placement, Refusal> outcome = examine_nodes(applicant, now);
  if (!outcome && !outcome.error().is_error && outcome.error().nomination.node.empty()) {
    // Trying evictions raises the version, but changes nothing.
    refusals_version_ = cluster_.version();
    refusals_.emplace(shape_of(applicant), outcome.error());
  }
  return outcome;
}

Refusal Placer::rule_out(const Applicant& applicant, std::string_view reason, Time now) {
  Refusal refusal{.message = none_available(cluster_.nodes().size(), reason), .obstacles = {Obstacle::Devices}};
  consider_preemption(refusal, kNothingToDeallocate, applicant, {}, now);
  return refusal;
}

Refusal Placer::rule_out_for_volumes(const Applicant& applicant, std::string_view reason, Time now) {
  Refusal refusal = rule_out(applicant, reason, now);
  refusal.awaits_volume_claims = true;
  // The plugin for device claims then fails to find its state, and its error ends the message.
  if (releases::kHasDra.in(cluster_.inventory().minor_version()))
    refusal.message = none_available(cluster_.nodes().size(), reason) + " not found";
  return refusal;
}

Result<Placement, Refusal> Placer::examine_nodes(const Applicant& applicant, Time now) {
  Result<Filters> filters = Filters::prepare(cluster_, applicant, now);
  if (!filters) return rule_out(applicant, filters.error().message, now);
  const Scorer scorer(cluster_.census(), applicant.profile, filters->pod_affinity(), applicant.siblings);

  Survey found;
  if (const NodeState* promised = cluster_.node(applicant.nominated_node)) found = survey({promised}, *filters, scorer);
  const std::optional<Nodes> few = shortlist(applicant, *filters);
  if (found.fitting.empty() && few) found = survey(*few, *filters, scorer);
  // After a shortlist no other node fits either, but the message has to say why not.
  if (found.fitting.empty() && !filters->named_nodes()) found = survey(cluster_.nodes(), *filters, scorer);

  if (!found.error.empty()) {
    return Refusal{.message = "running \"DynamicResources\" filter plugin: " + found.error, .is_error = true};
  }
  if (found.fitting.empty()) return refuse(applicant, *filters, found.diagnosis, now);
  const std::size_t best = choose_best(found, scorer);
  Placement placement = settle_on(*found.fitting[best], found.devices[best], applicant);
  placement.volumes = filters->volumes().plan_for(*found.fitting[best]);
  return placement;
}

Refusal Placer::refuse(const Applicant& applicant, const Filters& filters, const Diagnosis& diagnosis, Time now) {
  Refusal refusal{
      .message = diagnosis.summary(cluster_.nodes().size(), "node(s) didn't satisfy plugin(s) [NodeAffinity]"),
      .obstacles = diagnosis.obstacles(),
      .deallocate = filters.claims().claim_to_deallocate(applicant.group_is_idle ? applicant.group.uid() : "")};
  refusal.obstacles.add({Obstacle::NodeRules});
  if (const auto& named = filters.named_nodes(); named && named->size() == 1) refusal.only_node = *named->begin();

  std::string_view about_claims = filters.claims().applies() ? "still not schedulable" : kNothingToDeallocate;
  if (refusal.deallocate) about_claims = "deallocation of ResourceClaim completed";
  consider_preemption(refusal, about_claims, applicant, diagnosis.crowded(), now);
  return refusal;
}

/// Nominates a node, or completes the message with what deallocation and preemption could not do.
void Placer::consider_preemption(Refusal& refusal, std::string_view about_claims, const Applicant& applicant,
                                 const Nodes& crowded, Time now) {
  std::string why_not = "not eligible due to a terminating pod on the nominated node.";
  if (applicant.awaits_victims && std::ranges::count(crowded, cluster_.node(applicant.nominated_node)) > 0) {
    refusal.nomination.node = applicant.nominated_node;
  } else if (!applicant.may_preempt) {
    why_not = "not attempted for an incomplete gang.";
  } else if (Result<Nomination> planned = preemption_.plan(applicant, shape_of(applicant), crowded, now)) {
    refusal.nomination = *std::move(planned);
    return;
  } else {
    why_not = planned.error().message;
  }
  refusal.message += fmt::format(" {}, preemption: {}", about_claims, why_not);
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
  if (const std::string pinned = filters.volumes().only_hostname(); !pinned.empty())
    return cluster_.nodes_with_hostname(pinned);
  const Json& hostname = applicant.profile.pod.spec()["nodeSelector"][kHostnameLabel];
  if (hostname.is_null()) return std::nullopt;
  return cluster_.nodes_with_hostname(hostname.str());
}

Placer::Survey Placer::survey(const Nodes& nodes, Filters& filters, const Scorer& scorer) {
  Survey found;
  const bool sampling = nodes.size() > kSmallCluster;
  bool has_ideal = false;
  for (std::size_t step = 0; step < nodes.size() && (step < kSample || !has_ideal); ++step) {
    const NodeState& node = *nodes[sampling ? next_start_++ % nodes.size() : step];
    Result<DeviceChoice, Rejection> verdict = filters.check(node);
    if (verdict) {
      found.fitting.push_back(&node);
      found.devices.push_back(*std::move(verdict));
      has_ideal =
          sampling &&
          (has_ideal || (scorer.is_ideal(node) && (!ranks_subrequests() || meets_first_choices(found.devices.back()))));
    } else if (!verdict.error().error.empty()) {
      found.error = verdict.error().error;
      break;
    } else if (found.fitting.empty()) {
      found.diagnosis.add(node, verdict.error());
    }
  }
  return found;
}

std::size_t Placer::choose_best(const Survey& found, const Scorer& scorer) {
  if (found.fitting.size() == 1) return 0;
  std::vector<std::int64_t> scores = scorer.score(found.fitting);
  if (ranks_subrequests()) {
    std::vector<std::int64_t> merits;
    for (const DeviceChoice& choice : found.devices) merits.push_back(subrequest_merit(choice));
    add_preference(scores, std::move(merits));
  }
  const std::int64_t highest = std::ranges::max(scores);
  std::vector<std::size_t> best;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    if (scores[index] == highest) best.push_back(index);
  }
  return best[random_.below(best.size())];
}

Placement Placer::settle_on(const NodeState& node, const DeviceChoice& devices, const Applicant& applicant) {
  Placement placement{
      .node = node.node.name(), .extended_mappings = devices.wanted->extended_mappings, .claimed = devices.claimed};
  for (const kube::ResourceClaim& claim : applicant.claims) {
    if (claim.allocated()) placement.claims.push_back({.claim = claim});
  }
  const Demand& demand = devices.wanted->demand;
  std::vector<Json> allocations = to_allocations(demand, devices.picks, placement.node, random_);
  for (std::size_t index = 0; index < allocations.size(); ++index) {
    placement.claims.push_back({demand.claims[index], std::move(allocations[index])});
  }
  for (ClaimPlan& plan : placement.claims) {
    if (belongs_to_group(plan.claim, applicant)) plan.group = applicant.group;
  }
  return placement;
}

}  // namespace fauxlet::fakes::scheduler
