#include "sim/explain/scheduling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "fakes/scheduler/filters/node_filters.hpp"
#include "fakes/scheduler/placement/placer.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using fakes::scheduler::Applicant;
using fakes::scheduler::Filters;
using fakes::scheduler::NodeState;
using fakes::scheduler::Obstacle;
using fakes::scheduler::PodProfile;
using fakes::scheduler::Rejection;

constexpr std::string_view kOutOfReach = "resourceclaim not available on the node";
constexpr std::string_view kNoSuchNode = "there is no such Node";

std::string label_mismatch(const kube::Pod& pod, const kube::Node& node) {
  for (const auto& [key, value] : pod.spec()["nodeSelector"].members()) {
    const Json& own = node.labels()[key];
    if (own == value) continue;
    return fmt::format("the pod's nodeSelector wants {}={}; the node has {}", key, value.str(),
                       own.is_null() ? "no such label" : key + "=" + own.str());
  }
  const Json& required = pod.spec().at({"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"});
  return "does not match the pod's node affinity " + to_flow_yaml(required["nodeSelectorTerms"]);
}

std::string shortfall(const PodProfile& own, const Json& claimed, const NodeState& node, std::string_view reason) {
  const PodProfile pod(own.pod, claimed);
  const auto need = std::ranges::find(pod.needs, reason, &fakes::scheduler::ResourceNeed::shortage);
  if (need == pod.needs.end()) return std::string(reason);
  kube::ResourceList left = node.allocatable;
  for (const auto& [name, amount] : node.requested) left[name] -= amount;
  std::vector<std::string> shares;
  for (const Json& status : claimed.items()) {
    const kube::Quantity amount = fakes::scheduler::claimed_amounts(status)[need->name];
    if (!amount.is_zero())
      shares.push_back(fmt::format("{} through its claim {}", amount.str(), status["resourceClaimName"].str()));
  }
  return fmt::format("{}: the pod requests {}{}; the node has {} left", reason, need->amount.str(),
                     shares.empty() ? "" : " (" + join(shares, ", ") + ")", left[need->name].str());
}

/// The filter's reason, with the values that disagree where there are any.
std::string refusal_text(const PodProfile& pod, const NodeState* node, const Rejection& rejection) {
  const std::string_view reason = rejection.reasons.front();
  if (node == nullptr) return std::string(reason);
  if (contains(reason, "taint")) {
    const Json& taint = node->node.barring_taint(pod.pod.tolerations());
    return fmt::format("has the taint {}{}{}:{}, which the pod does not tolerate", taint["key"].str(),
                       taint["value"].empty() ? "" : "=", taint["value"].str(), taint["effect"].str());
  }
  if (contains(reason, "were unschedulable")) return "is cordoned";
  if (rejection.obstacle == Obstacle::NodeRules) return label_mismatch(pod.pod, node->node);
  if (rejection.obstacle == Obstacle::Devices) return "cannot use the devices that a claim of the pod holds already";
  return shortfall(pod, rejection.claimed, *node, reason);
}

std::string_view remedy(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::NodeRules:
      return "Make the pod's nodeSelector, affinity and tolerations admit such a node, or change the node's labels, "
             "taints or cordon.";
    case Obstacle::HostPorts:
      return "Use another host port, or remove the pod that holds it.";
    case Obstacle::Resources:
      return "Lower the pod's requests, or make room on such a node.";
    case Obstacle::NodeClaims:
      return "A claim that stands for a node's CPU or memory serves one pod: give the pod its own, name it in a "
             "container, and count it in the pod's own requests if it states any.";
    case Obstacle::Devices:
      return "Give the pod a claim of its own, or free devices on the node to which its allocated claim ties it.";
    default:
      return "Loosen the pod's affinity or spread rules, or move the pods that they count.";
  }
}

}  // namespace

Scheduling::Scheduling(const Evidence& evidence)
    : evidence_(evidence),
      cluster_(evidence.minor_version()),
      supply_(evidence, cluster_.inventory()),
      labels_(supply_.nodes()) {
  for (const auto& [key, each] : evidence.all(kube::kNamespaces)) cluster_.update_namespace({}, each);
  for (const auto& [key, node] : evidence.all(kube::kNodes)) cluster_.update_node({}, node);
  for (const auto& [key, object] : evidence.all(kube::kPods)) {
    const kube::Pod pod = object;
    if (pod.node_name().empty() || pod.finished()) continue;
    labels_repel_ |= pod.spec()["affinity"].has("podAntiAffinity");
    cluster_.place(std::make_shared<const PodProfile>(pod), pod.node_name());
  }
}

PodProfile Scheduling::profile_of(const kube::Pod& pod) const {
  PodProfile profile(pod);
  // Where labels and namespaces do not count, they would only keep the pod from sharing a verdict.
  if (!labels_repel_ && profile.terms.empty() && !pod.spec().has("topologySpreadConstraints")) {
    profile.pod.edit().set("metadata", Json::map({{"uid", pod.uid()}}));
  }
  return profile;
}

const std::vector<std::optional<LinkStatus>>& Scheduling::obstacles(const kube::Pod& pod, const Claims& claims) {
  const PodProfile profile = profile_of(pod);
  std::string shape = shape_of(Applicant{profile, claims, {}});
  // Such verdicts name the pod's claims.
  if (cluster_.inventory().maps_node_resources()) shape += pod.key().str();
  auto known = by_shape_.find(shape);
  if (known == by_shape_.end()) known = by_shape_.emplace(std::move(shape), find_obstacles(profile, claims)).first;
  return known->second;
}

std::vector<std::optional<LinkStatus>> Scheduling::find_obstacles(const PodProfile& pod, const Claims& claims) {
  Applicant applicant{pod, {}, resources_offered_by_classes(pod, cluster_.inventory())};
  Claims wanted;
  std::vector<std::optional<LinkStatus>> found;
  for (const kube::ResourceClaim& claim : claims) {
    (claim.allocated() ? applicant.claims : wanted).push_back(claim);
    found.push_back(claim.allocated() ? std::nullopt : supply_.survey({claim}).shortage);
  }
  if (std::ranges::any_of(found, [](const auto& each) { return each.has_value(); })) {
    for (std::optional<LinkStatus>& each : found) {
      if (!each) each = LinkStatus::waiting("it waits for another claim of the pod");
    }
    return found;
  }

  const std::optional<LinkStatus> shared = obstacle_to(applicant, wanted);
  for (std::size_t index = 0; index < claims.size(); ++index) {
    if (wanted.empty() || !claims[index].allocated()) found[index] = shared;
  }
  return found;
}

std::optional<LinkStatus> Scheduling::obstacle_to(const Applicant& applicant, const Claims& wanted) {
  const Survey& survey = supply_.survey(wanted);
  if (survey.shortage) return survey.shortage;
  if (!evidence_.covers(kube::kNodes)) return std::nullopt;
  // The survey has judged the devices. The filters need them too only if they count against the node.
  Applicant examined = applicant;
  if (cluster_.inventory().maps_node_resources())
    examined.claims.insert(examined.claims.end(), wanted.begin(), wanted.end());
  Result<Filters> filters = Filters::prepare(cluster_, examined, evidence_.latest());
  if (!filters) {
    return LinkStatus::broken(Code::Unschedulable, "The scheduler rules out every node before it looks at devices.",
                              {{"it says", filters.error().message}},
                              "Remove that obstacle; a claim serves at most 256 pods.");
  }

  using enum Survey::Fit;
  const Reach& reach = reach_of(examined, *filters);
  if (const NodePlaces erring = survey.among(reach.admitted, Erring); !erring.empty())
    return supply_.error_on(supply_.nodes()[erring.front()], wanted);
  if (!survey.among(reach.admitted, Free).empty()) return std::nullopt;

  // A pod that confines itself to some nodes waits for their devices, whatever is free elsewhere.
  if (const NodePlaces free = survey.among(reach.chosen, Free); !free.empty())
    return refused_everywhere(applicant, *filters, free);
  const NodePlaces held = survey.among(reach.admitted, Held);
  const NodePlaces free = survey.all(Free);
  if (held.empty()) return refused_everywhere(applicant, *filters, free);

  LinkStatus verdict = supply_.holders_on(held, wanted);
  const kube::Node& elsewhere = supply_.nodes()[free.front()];
  verdict.facts.push_back(
      {"free, but on " + elsewhere.name(),
       refusal_text(applicant.profile, cluster_.node(elsewhere.name()), refusal(*filters, elsewhere).value())});
  return verdict;
}

const Scheduling::Reach& Scheduling::reach_of(const Applicant& applicant, Filters& filters) {
  std::string shape = shape_of(applicant);
  for (const kube::ResourceClaim& claim : applicant.claims) shape += claim.key().str() + " ";
  const auto [known, added] = reaches_.try_emplace(std::move(shape));
  if (!added) return known->second;
  for (const std::size_t place : labels_.candidates_for(applicant.profile.pod.spec())) {
    const kube::Node& node = supply_.nodes()[place];
    const auto reaches = [&](const kube::ResourceClaim& claim) {
      return !claim.allocated() || node.matches_selector(claim.allocation()["nodeSelector"]);
    };
    if (node.suits_pod_spec(applicant.profile.pod.spec()) && std::ranges::all_of(applicant.claims, reaches))
      known->second.chosen.push_back(place);
    if (!refusal(filters, node)) known->second.admitted.push_back(place);
  }
  return known->second;
}

std::optional<Rejection> Scheduling::refusal(Filters& filters, const kube::Node& node) const {
  const NodeState* state = cluster_.node(node.name());
  if (state == nullptr) return Rejection{Obstacle::NodeRules, {kNoSuchNode}};
  const auto checked = filters.check(*state);
  if (checked) return std::nullopt;
  const Rejection& rejection = checked.error();
  const bool counts = rejection.obstacle != Obstacle::Devices || std::ranges::count(rejection.reasons, kOutOfReach) > 0;
  return counts ? std::optional(rejection) : std::nullopt;
}

LinkStatus Scheduling::refused_everywhere(const Applicant& applicant, Filters& filters,
                                          const NodePlaces& places) const {
  LinkStatus verdict = LinkStatus::broken(
      Code::Unschedulable, "Devices would do, but the scheduler refuses every node that has them.", {}, "");
  const std::size_t total = places.size();
  for (const std::size_t place : std::span(places).first(std::min(total, kShown))) {
    const kube::Node& node = supply_.nodes()[place];
    const Rejection rejection = refusal(filters, node).value();
    verdict.facts.push_back(
        {"node " + node.name(), refusal_text(applicant.profile, cluster_.node(node.name()), rejection)});
    verdict.crowded |= rejection.obstacle != Obstacle::NodeRules;
    verdict.nodes.push_back(node.name());
    if (verdict.fix.empty()) verdict.fix = remedy(rejection.obstacle);
  }
  if (total > kShown) verdict.facts.push_back({"and", counted(total - kShown, "more node")});
  return verdict;
}

}  // namespace fauxlet::sim::explain
