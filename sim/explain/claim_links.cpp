#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fauxlet/admission/claim_reservation.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/supply.hpp"
#include "sim/explain/wording.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Looks at a bounded number of objects around the place where the missing one would be.
std::vector<std::string> neighbours_of(const Evidence& evidence, const kube::Resource& kind, const kube::Key& key) {
  constexpr int kReach = 16;
  const Evidence::Objects& objects = evidence.all(kind);
  auto each = objects.lower_bound(key);
  for (int back = 0; back < kReach && each != objects.begin(); ++back) --each;
  std::vector<std::string> names;
  for (int seen = 0; seen < 2 * kReach && each != objects.end(); ++seen, ++each) {
    if (each->first.ns == key.ns) names.push_back(each->first.name);
  }
  return names;
}

LinkStatus object_missing(const Subject& subject, const kube::Resource& kind, const Fact& naming) {
  const kube::Key key{subject.pod.ns(), naming.value};
  const bool is_claim = kind == kube::kResourceClaims;
  const std::vector<std::string> others = neighbours_of(subject.evidence, kind, key);
  std::vector<Fact> facts = {naming};
  if (subject.evidence.covers(kind)) {
    facts.push_back({others.empty() ? "in the namespace" : "nearest in the namespace",
                     others.empty() ? "none" : nearest(key.name, others)});
  }
  return LinkStatus::broken(is_claim ? Code::ClaimMissing : Code::TemplateMissing,
                            fmt::format("There is no {} {} in namespace {}.", kind.kind, key.name, key.ns), facts,
                            create_missing_object(key.ns));
}

std::string entry_field(const kube::PodClaim& source, std::string_view field) {
  return fmt::format("resourceClaims[{}].{}", source.entry, field);
}

/// What the scheduler and the kubelet say outranks a dump that was put together from pieces.
bool has_had_its_claims(const Subject& subject) {
  return subject.prepared || subject.unprepared.is_past_reservation() ||
         (subject.evidence.is_partial(kube::kPods, subject.pod.key()) &&
          Complaint::of(subject.scheduler_message()).kind == Complaint::Kind::CannotAllocate);
}

LinkStatus check_template(const Subject& subject, const kube::PodClaim& source) {
  const kube::Resource& kind = kube::kResourceClaimTemplates;
  const Event* failure = subject.latest("FailedResourceClaimCreation");
  if (subject.evidence.find(kind, {subject.pod.ns(), source.template_name})) {
    const bool current = failure != nullptr && Complaint::of(failure->message).kind != Complaint::Kind::TemplateMissing;
    return LinkStatus::waiting(current ? "cannot be generated: " + failure->message
                                       : "not yet generated from template " + source.template_name);
  }
  const auto reports_it = [&](const Event& event) {
    return event.reason == "FailedResourceClaimCreation" && Complaint::of(event.message).name == source.template_name;
  };
  const bool may_be_absent = subject.evidence.covers(kind) && !has_had_its_claims(subject);
  if (!may_be_absent && std::ranges::none_of(subject.events, reports_it)) return not_collected(subject.evidence, kind);
  return object_missing(subject, kind, {entry_field(source, "resourceClaimTemplateName"), source.template_name});
}

LinkStatus absent_claim(const Subject& subject, const Use& use) {
  const std::string& name = use.source.claim_name;
  const Complaint said = subject.bound() ? subject.unprepared : Complaint::of(subject.scheduler_message());
  const bool reported =
      said.name == name && (said.kind == Complaint::Kind::ClaimGone || said.kind == Complaint::Kind::ClaimUnknown);
  if (!subject.evidence.covers(kube::kResourceClaims) && !reported)
    return not_collected(subject.evidence, kube::kResourceClaims);
  if (has_had_its_claims(subject)) {
    return LinkStatus::unknown(fmt::format("{} has been there, but is not in the dump", name),
                               fmt::format("kubectl get resourceclaim {} -n {} -o yaml", name, subject.pod.ns()));
  }
  const std::string field = use.extended() ? "extendedResourceClaimStatus.resourceClaimName"
                            : use.source.template_name.empty()
                                ? entry_field(use.source, "resourceClaimName")
                                : fmt::format("resourceClaimStatuses[{}]", use.source.entry);
  return object_missing(subject, kube::kResourceClaims, {field, name});
}

std::string allocation_text(const kube::ResourceClaim& claim) {
  std::map<std::string, std::vector<std::string>> by_request;
  for (const kube::AllocatedDevice& device : claim.devices()) by_request[device.request()].push_back(device.id().str());
  std::vector<std::string> parts;
  for (const auto& [request, devices] : by_request)
    parts.push_back(fmt::format("request {} has {}", request, listed(devices)));
  return parts.empty() ? "the claim asks for no device" : join(parts, "; ");
}

/// "; counts as cpu 2 of the node", or nothing for a claim that stands for none of the node's own resources.
std::string node_allocatable_text(const kube::Pod& pod, const kube::ResourceClaim& claim) {
  const Json& status =
      pod.status()[fakes::scheduler::kNodeAllocatableStatuses].item_with("resourceClaimName", claim.name());
  std::vector<std::string> amounts;
  for (const auto& [resource, amount] : fakes::scheduler::claimed_amounts(status))
    amounts.push_back(resource + " " + amount.str());
  return amounts.empty() ? "" : fmt::format("; counts as {} of the node", join(amounts, " and "));
}

LinkStatus without_obstacle(const Subject& subject, const kube::ResourceClaim& claim) {
  const Json& spec = subject.pod.spec();
  const std::string said = subject.scheduler_message();
  const std::string state = claim.allocated() ? allocation_text(claim) : "matching devices are free";
  if (!spec["schedulingGates"].empty()) {
    return LinkStatus::waiting(
        fmt::format("{}; the pod has the scheduling gate {}", state, spec["schedulingGates"].item(0)["name"].str()));
  }
  if (const std::string& group = kube::pod_group_name(subject.pod);
      !group.empty() && (said.empty() || said.starts_with("pod group"))) {
    return LinkStatus::waiting(
        fmt::format("{}; the pod is placed only with its PodGroup {}{}", state, group,
                    said.empty() ? ", which must exist and have its minCount pods" : ": " + said));
  }
  const bool for_devices = Complaint::of(said).kind == Complaint::Kind::CannotAllocate;
  if (!claim.allocated() && for_devices) {
    return LinkStatus::unknown(
        "devices look free, but the scheduler last found none: a holder or a DeviceTaintRule was not collected, or has "
        "just gone",
        collect_command({&kube::kResourceClaims, &kube::kDeviceTaintRules}));
  }
  const auto says = [&](std::string_view words) { return contains(to_lower(said), words); };
  const bool by_other_filter =
      std::ranges::any_of(std::array{"node(s) ", "insufficient ", "too many pods", "persistentvolumeclaim"}, says);
  if (by_other_filter && !for_devices) {
    return LinkStatus::broken(Code::Unschedulable,
                              "Devices would do, but the scheduler refuses the nodes for another reason.",
                              {{"the scheduler says", said}}, "Remove that obstacle; the claim needs no change.");
  }
  if (claim.allocated()) return LinkStatus::ok(state);
  return LinkStatus::waiting(
      fmt::format("{}; {} has not placed the pod yet", state,
                  spec["schedulerName"].empty() ? "the scheduler" : spec["schedulerName"].str()));
}

}  // namespace

LinkStatus not_collected(const Evidence& evidence, const kube::Resource& kind) {
  const std::string summary = evidence.doubts(kind) || !evidence.all(kind).empty()
                                  ? fmt::format("the dump holds its {}s only in part", kind.kind)
                                  : fmt::format("the dump holds no {}", kind.kind);
  return LinkStatus::unknown(summary, collect_command({&kind}));
}

std::string create_missing_object(const std::string& ns) {
  return fmt::format(
      "Create it in namespace {}, and the pod goes on by itself; or create the pod again with the right name.", ns);
}

LinkStatus class_missing(const std::string& request, const std::string& name, const std::vector<std::string>& classes) {
  std::vector<Fact> facts = {{fmt::format("requests[{}].deviceClassName", request), name}};
  if (!classes.empty()) facts.push_back({"nearest DeviceClass", nearest(name, classes)});
  const std::string meant = lookalike(name, classes);
  return LinkStatus::broken(
      Code::ClassMissing, fmt::format("There is no DeviceClass {}.", name), facts,
      meant.empty() ? "Install the driver that brings this class, or create the claim again with one that exists."
                    : fmt::format("Create the claim again with the class {}, or install the driver that brings {}.",
                                  meant, name));
}

LinkStatus check_claim(const Subject& subject, const Use& use) {
  const kube::PodClaim& source = use.source;
  if (source.state == kube::PodClaim::State::NotNeeded)
    return LinkStatus::ok("the pod's status says that none is needed");
  if (subject.leaving() && !use.claim) return LinkStatus::ok("no longer needed");
  if (use.from_template) return LinkStatus::ok("taken to be as template " + source.template_name + " says");
  if (source.state == kube::PodClaim::State::NotGenerated) return check_template(subject, source);
  if (!use.claim) return absent_claim(subject, use);
  if (source.claim_name.empty()) return LinkStatus::ok("the scheduler makes it when it binds the pod");

  const std::string found = source.template_name.empty() ? "exists" : "generated from template " + source.template_name;
  if (subject.prepared || subject.leaving()) return LinkStatus::ok(found);
  if (!source.template_name.empty() && use.claim.controller().has("uid") &&
      !kube::was_generated_for(use.claim, subject.pod)) {
    return LinkStatus::broken(
        Code::ClaimMissing, fmt::format("The claim {} was generated for another pod.", source.claim_name),
        {{"the pod's UID", subject.pod.uid()}, {"the claim's owner", use.claim.controller()["uid"].str()}},
        "Create the pod again without its old status, so that it gets a claim of its own.");
  }
  if (use.claim.deleting() && !subject.bound()) {
    return LinkStatus::broken(
        Code::ClaimMissing, fmt::format("The claim {} is being deleted, so no new pod may use it.", source.claim_name),
        {{"metadata.deletionTimestamp", use.claim.metadata()["deletionTimestamp"].str()}},
        "Let the pods that still use it end, then create the claim again.");
  }
  return LinkStatus::ok(found);
}

LinkStatus check_allocation(const Subject& subject, const kube::ResourceClaim& claim,
                            const std::optional<LinkStatus>& obstacle) {
  if (claim.allocated() && (subject.bound() || subject.leaving()))
    return LinkStatus::ok(allocation_text(claim) + node_allocatable_text(subject.pod, claim));
  if (subject.leaving()) return LinkStatus::ok("released");
  const bool is_manifest = claim.uid().empty() && !claim.json().has("status");
  if (subject.bound() && is_manifest && (subject.pod.json().has("status") || !subject.events.empty())) {
    return LinkStatus::unknown("the dump holds the claim's manifest, without its status",
                               collect_command({&kube::kResourceClaims}));
  }
  if (subject.bound()) {
    return LinkStatus::broken(Code::NotAllocated,
                              "The pod was bound around the scheduler, so nothing allocated its claim.",
                              {{"the pod's spec.nodeName", subject.pod.node_name()},
                               {fmt::format("claim {}, status.allocation", claim.name()), "not set"}},
                              fmt::format("Leave out nodeName and use nodeSelector {{kubernetes.io/hostname: {}}}. A "
                                          "scheduler of your own must allocate and reserve the claim before it binds.",
                                          subject.pod.node_name()));
  }
  return obstacle ? *obstacle : without_obstacle(subject, claim);
}

LinkStatus check_reservation(const Subject& subject, const kube::ResourceClaim& claim) {
  if (subject.pod.uid().empty()) {
    return LinkStatus::unknown("the pod's UID was removed from the dump", collect_command({&kube::kPods}));
  }
  if (claim.reserved_for(subject.pod.uid())) return LinkStatus::ok("reserved for this pod");
  if (kube::is_reserved_for(claim, subject.pod))
    return LinkStatus::ok("reserved for its PodGroup " + kube::pod_group_name(subject.pod));
  if (subject.leaving()) return LinkStatus::ok("released");
  if (!subject.bound()) return LinkStatus::waiting("the scheduler reserves the claim when it binds the pod");

  std::vector<std::string> consumers;
  for (const Json& consumer : claim.consumers()) {
    if (subject.prepared && consumer["resource"] != "pods")
      return LinkStatus::ok("reserved for " + consumer["name"].str());
    consumers.push_back(fmt::format("{} ({})", consumer["uid"].str(), consumer["name"].str()));
  }
  const bool namesake = !claim.status()["reservedFor"].item_with("name", subject.pod.name()).is_null();
  const bool refused = subject.pod.status()["reason"] == admission::kClaimNotReserved;
  return LinkStatus::broken(
      Code::NotReserved,
      fmt::format("The claim is allocated, but not reserved for this pod{}, so the kubelet will not prepare it.",
                  namesake ? " (only the UID counts, not the name)" : ""),
      {{"the pod's UID", subject.pod.uid()},
       {fmt::format("claim {}, status.reservedFor", claim.name()), listed(consumers)}},
      fmt::format("Whoever binds the pod should first add {{resource: pods, name, uid}} to status.reservedFor. {}",
                  refused ? "The kubelet has refused this pod for good: create it again."
                          : "kube-controller-manager makes up for that later, so check that it runs."));
}

}  // namespace fauxlet::sim::explain
