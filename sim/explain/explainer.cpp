#include "sim/explain/explainer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "fauxlet/kube/names.hpp"
#include "fauxlet/kube/node.hpp"
#include "sim/explain/reported.hpp"
#include "sim/explain/scheduling.hpp"
#include "sim/explain/symptom.hpp"
#include "sim/explain/volume_links.hpp"

namespace fauxlet::sim::explain {
namespace {

bool names_entry(const Json& container, const std::string& entry) {
  return !container["resources"]["claims"].item_with("name", entry).is_null();
}

/// A pod may have one claim under several entries, and it is enough that one of them is used.
bool reaches_a_container(const kube::Pod& pod, const std::string& claim_name) {
  return std::ranges::any_of(pod.all_containers(), [&](const Json& container) {
    return std::ranges::count(kube::device_requests(pod, container), claim_name, &kube::DeviceRequest::claim_name) > 0;
  });
}

/// These causes lie in a field that is absent, which proves nothing of an object that is known only in part.
LinkStatus unless_partial(const Subject& subject, const Use& use, LinkStatus verdict) {
  const Evidence& evidence = subject.evidence;
  const Code code = verdict.code;
  const bool by_pod = code == Code::ClaimNotNamed || code == Code::ZeroRequest || code == Code::RequestNotMapped;
  const bool by_claim = code == Code::NotAllocated || code == Code::NotReserved || code == Code::RequestNameMismatch;
  const bool cut_pod = evidence.is_partial(kube::kPods, subject.pod.key()) && evidence.doubts(kube::kPods);
  if ((by_pod && cut_pod) || (code == Code::RequestNotMapped && evidence.is_partial(kube::kPods, subject.pod.key())))
    return not_collected(evidence, kube::kPods);
  if (by_claim && evidence.is_partial(kube::kResourceClaims, use.claim.key()) && evidence.doubts(kube::kResourceClaims))
    return not_collected(evidence, kube::kResourceClaims);
  return verdict;
}

Chain walk(const Subject& subject, const Use& use, const std::optional<LinkStatus>& obstacle,
           const PluginPods& plugins) {
  Chain chain{.claim = use.source.claim_name, .entry = use.source.entry};
  if (!use.container.is_null()) chain.containers = {use.container_name()};
  const auto check = [&](Link link, bool reachable, const std::function<LinkStatus()>& judge) {
    LinkStatus verdict = reachable && !chain.broken() ? unless_partial(subject, use, judge()) : LinkStatus();
    chain.links.push_back({link, std::move(verdict)});
  };

  const bool has_claim = !use.extended() || use.claim || !use.source.claim_name.empty();
  const bool allocated = use.claim.allocated();
  if (has_claim) {
    check(Link::Claim, true, [&] { return check_claim(subject, use); });
    check(Link::Allocation, static_cast<bool>(use.claim),
          [&] { return check_allocation(subject, use.claim, obstacle); });
    check(Link::Reservation, allocated, [&] { return check_reservation(subject, use.claim); });
    check(Link::Plugin, allocated, [&] { return check_plugin(subject, use.claim); });
  }
  const bool needed = use.source.state != kube::PodClaim::State::NotNeeded;
  check(Link::Mapping, needed, [&] { return check_mapping(subject, use); });
  check(Link::Runtime, needed, [&] { return check_runtime(subject, use, plugins); });
  // What holds up a deletion matters even if the device never arrived.
  if (subject.pod.deleting() && subject.bound() && !use.claim.devices().empty()) {
    chain.links.push_back({Link::Teardown, check_teardown(subject, use.claim)});
  }
  return chain;
}

void add_chain(std::vector<Chain>& chains, Chain chain) {
  const auto same = std::ranges::find_if(chains, [&](const Chain& other) {
    return other.entry == chain.entry && other.resource == chain.resource && other.links == chain.links;
  });
  if (same == chains.end()) return chains.push_back(std::move(chain));
  same->containers.insert(same->containers.end(), chain.containers.begin(), chain.containers.end());
}

}  // namespace

Explainer::Explainer(const Evidence& evidence) : evidence_(evidence), plugins_(evidence) {
  for (const auto& [key, each] : evidence.all(kube::kDeviceClasses)) classes_.update_class({}, each);
  for (const auto& [key, node] : evidence.all(kube::kNodes)) {
    for (const auto& [name, amount] : node.status()["allocatable"].members()) {
      if (!kube::Quantity::of(amount).is_zero()) advertised_.insert(name);
    }
  }
}

Explainer::~Explainer() = default;

Explanation Explainer::explain(const kube::Pod& pod) {
  const Subject subject(evidence_, pod);
  std::vector<Use> uses = named_uses(subject);
  const std::vector<Use> extended = extended_uses(pod);
  uses.insert(uses.end(), extended.begin(), extended.end());

  const std::vector<std::optional<LinkStatus>> in_the_way = obstacles(subject, uses);
  Explanation explanation{.pod = pod};
  for (std::size_t index = 0; index < uses.size(); ++index)
    add_chain(explanation.chains, walk(subject, uses[index], in_the_way[index], plugins_));
  add_device_plugin_chains(subject, explanation.chains);

  explanation.unexplained = symptom_of(subject);
  if (explanation.unexplained) add_reported_causes(subject, explanation);
  for (Chain& chain : explanation.chains) {
    for (CheckedLink& checked : chain.links) plugins_.add_cause_behind(subject, chain, checked.verdict);
  }
  add_volume_chains(subject, explanation.chains);
  if (std::ranges::any_of(explanation.causes(), &Cause::stops_pod)) explanation.unexplained.reset();
  if (explanation.unexplained && Complaint::of(subject.scheduler_message()).kind == Complaint::Kind::CannotAllocate)
    plugins_.add_cause_behind(*explanation.unexplained);
  return explanation;
}

Overview Explainer::explain_all() {
  Overview overview{.pods = evidence_.all(kube::kPods).size(), .missing_kinds = missing_kinds(evidence_)};
  for (const auto& [key, pod] : evidence_.all(kube::kPods)) {
    Explanation explanation = explain(pod);
    if (std::ranges::any_of(explanation.chains, &Chain::broken)) {
      overview.with_causes.push_back(std::move(explanation));
    } else if (explanation.unexplained) {
      overview.unexplained.push_back(std::move(explanation));
    } else if (explanation.gap() != nullptr) {
      overview.undecided.push_back(key);
    }
  }
  return overview;
}

std::vector<Use> Explainer::named_uses(const Subject& subject) const {
  const kube::Pod& pod = subject.pod;
  std::vector<Use> uses;
  for (const kube::PodClaim& source : pod.claims()) {
    if (source.entry.empty()) continue;
    Use use{source, evidence_.find(kube::kResourceClaims, {pod.ns(), source.claim_name})};
    const kube::Object origin = evidence_.find(kube::kResourceClaimTemplates, {pod.ns(), source.template_name});
    const bool uncollected = !evidence_.covers(kube::kResourceClaims) || evidence_.is_partial(kube::kPods, pod.key());
    const Complaint::Kind said =
        Complaint::of(!use.claim && origin && uncollected ? subject.scheduler_message() : "").kind;
    // The scheduler says these only of claims that exist.
    if (said == Complaint::Kind::CannotAllocate || said == Complaint::Kind::SelectorFails) {
      use.claim = kube::Object(kube::kResourceClaims, {pod.ns(), source.entry});
      use.claim.edit().set("spec", origin.spec()["spec"]);
      use.from_template = true;
    }
    const std::size_t before = uses.size();
    for (const Json& container : pod.all_containers()) {
      if (names_entry(container, source.entry)) uses.emplace_back(use).container = container;
    }
    if (uses.size() == before && !reaches_a_container(pod, source.claim_name)) uses.push_back(use);
  }
  return uses;
}

fakes::scheduler::ClassByResource Explainer::resources_left_to_claims(const kube::Pod& pod) const {
  const kube::Node node = evidence_.find(kube::kNodes, {"", pod.node_name()});
  const Json& mappings = pod.extended_resource_claim()["requestMappings"];
  fakes::scheduler::ClassByResource classes;
  for (const Json& container : pod.all_containers()) {
    for (const auto& [resource, amount] : container["resources"]["requests"].members()) {
      if (kube::mapping_effect(container, resource) != kube::MappingEffect::Applies) continue;
      const kube::Object offering = classes_.class_for_resource(resource);
      const bool by_plugin =
          pod.node_name().empty() ? advertised_.contains(resource) : !node || node.allocatable().has(resource);
      if (resource.starts_with(kube::kDeviceClassResourcePrefix)) {
        classes[resource] = resource.substr(kube::kDeviceClassResourcePrefix.size());
      } else if ((offering && !by_plugin) || !mappings.item_with("resourceName", resource).is_null()) {
        classes[resource] = offering.name();
      }
    }
  }
  return classes;
}

std::vector<Use> Explainer::extended_uses(const kube::Pod& pod) const {
  const Json& status = pod.extended_resource_claim();
  const fakes::scheduler::ClassByResource classes = resources_left_to_claims(pod);
  Use shared{.source = {.claim_name = status["resourceClaimName"].str()}};
  if (!status.is_null()) {
    shared.claim = evidence_.find(kube::kResourceClaims, {pod.ns(), shared.source.claim_name});
  } else if (pod.node_name().empty()) {
    shared.claim = fakes::scheduler::ExtendedClaim::of(pod, classes, evidence_.minor_version()).claim;
  }

  std::vector<Use> uses;
  for (const Json& container : pod.all_containers()) {
    Use use = shared;
    use.container = container;
    for (const auto& [resource, name] : classes) {
      if (kube::mapping_effect(container, resource) == kube::MappingEffect::Applies) use.resources.push_back(resource);
    }
    const bool mapped = !status["requestMappings"].item_with("containerName", use.container_name()).is_null();
    if (mapped || !use.resources.empty()) uses.push_back(std::move(use));
  }
  if (uses.empty() && !status.is_null() && !reaches_a_container(pod, shared.source.claim_name)) uses.push_back(shared);
  return uses;
}

void Explainer::add_device_plugin_chains(const Subject& subject, std::vector<Chain>& chains) {
  const fakes::scheduler::ClassByResource by_claims = resources_left_to_claims(subject.pod);
  for (const Json& container : subject.pod.all_containers()) {
    const std::string& name = container["name"].str();
    for (const auto& [resource, amount] : container["resources"]["requests"].members()) {
      if (!kube::is_extended_resource(resource) || kube::Quantity::of(amount).is_zero() || by_claims.contains(resource))
        continue;
      Chain chain{.containers = {name},
                  .links = {{Link::Allocation, check_resource(subject, resource)}, {Link::Plugin}, {Link::Runtime}},
                  .way = Way::DevicePlugin,
                  .resource = resource};
      if (subject.prepared) {
        chain.links[1].verdict = LinkStatus::ok("the kubelet has admitted the pod");
        chain.links[2].verdict = check_uncreated(subject, name).value_or(LinkStatus::ok("the container was created"));
      }
      add_chain(chains, std::move(chain));
    }
  }
}

LinkStatus Explainer::check_resource(const Subject& subject, const std::string& resource) {
  if (subject.bound()) return LinkStatus::ok("the pod is bound to " + subject.pod.node_name());
  if (subject.leaving()) return {};
  if (!evidence_.covers(kube::kNodes) && evidence_.all(kube::kNodes).empty())
    return not_collected(evidence_, kube::kNodes);
  const Complaint said = Complaint::of(subject.scheduler_message());
  const bool confirmed = said.kind == Complaint::Kind::Insufficient;
  if (!confirmed && !evidence_.covers(kube::kNodes)) return not_collected(evidence_, kube::kNodes);
  if (!confirmed && !advertised_.contains(resource) && !evidence_.covers(kube::kDeviceClasses))
    return not_collected(evidence_, kube::kDeviceClasses);
  if (std::optional<LinkStatus> obstacle = scheduling().obstacle_to_resource(subject.pod, resource)) return *obstacle;
  if (confirmed && said.name == resource) {
    return LinkStatus::unknown("a node seems to have enough free, but the scheduler last found none",
                               collect_command({&kube::kPods}));
  }
  return LinkStatus::waiting("a node has enough free; the pod has not been placed yet");
}

Scheduling& Explainer::scheduling() {
  if (!scheduling_) scheduling_ = std::make_unique<Scheduling>(evidence_);
  return *scheduling_;
}

std::vector<std::optional<LinkStatus>> Explainer::obstacles(const Subject& subject, const std::vector<Use>& uses) {
  std::vector<std::optional<LinkStatus>> by_use(uses.size());
  std::vector<kube::ResourceClaim> claims;
  for (const Use& use : uses) {
    if (use.claim && std::ranges::count(claims, use.claim) == 0) claims.push_back(use.claim);
  }
  if (subject.bound() || subject.leaving() || claims.empty()) return by_use;

  const std::vector<std::optional<LinkStatus>>& by_claim = scheduling().obstacles(subject.pod, claims);
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const auto claim = std::ranges::find(claims, uses[index].claim);
    if (claim != claims.end()) by_use[index] = by_claim[static_cast<std::size_t>(claim - claims.begin())];
  }
  return by_use;
}

}  // namespace fauxlet::sim::explain
