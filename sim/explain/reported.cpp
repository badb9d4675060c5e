#include "sim/explain/reported.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "sim/explain/links.hpp"
#include "sim/explain/refusals.hpp"

namespace fauxlet::sim::explain {
namespace {

CheckedLink quoting(Link link, Code code, std::string summary, const Complaint& complaint, std::string fix) {
  const bool by_kubelet = complaint.stage() > Complaint::Stage::Scheduling;
  const std::string who = by_kubelet                                      ? "the kubelet says"
                          : complaint.stage() == Complaint::Stage::Claims ? "the claim controller says"
                                                                          : "the scheduler says";
  LinkStatus verdict = LinkStatus::broken(code, std::move(summary), {{who, complaint.text}}, std::move(fix));
  verdict.error = complaint.text;
  return {link, std::move(verdict)};
}

std::optional<CheckedLink> cause_before_node(const Subject& subject, const Complaint& said) {
  using enum Complaint::Kind;
  const std::string& ns = subject.pod.ns();
  switch (said.kind) {
    case TemplateMissing:
    case ClaimUnknown:
    case ClaimGone:
      return quoting(Link::Claim, said.kind == TemplateMissing ? Code::TemplateMissing : Code::ClaimMissing,
                     fmt::format("There is no ResourceClaim{} {} in namespace {}.",
                                 said.kind == TemplateMissing ? "Template" : "", said.name, ns),
                     said, create_missing_object(ns));
    case ClassMissing:
      return quoting(Link::Allocation, Code::ClassMissing, fmt::format("There is no DeviceClass {}.", said.name), said,
                     class_missing("", said.name, {}).fix);
    case SelectorFails:
      return quoting(Link::Allocation, Code::SelectorError,
                     "A selector fails to evaluate, which ends every attempt to schedule the pod.", said,
                     "Correct the expression, or, if only some devices have the attribute, test for it with has().");
    case CannotAllocate:
      if (!subject.evidence.covers(kube::kResourceSlices) || !subject.evidence.all(kube::kResourceSlices).empty())
        return std::nullopt;
      return quoting(Link::Allocation, Code::NoSlices, "No driver has published any device: there is no ResourceSlice.",
                     said, "Check that the driver runs on the nodes, and read its log.");
    case Insufficient:
      return quoting(Link::Allocation, Code::ResourceUnavailable,
                     fmt::format("The scheduler finds no node with enough free {}.", said.name), said,
                     "Look at its Allocatable and Allocated in kubectl describe nodes. If no node has any, get its "
                     "device plugin running; otherwise end a pod that holds it, or ask for less.");
    case NotAllocated:
      return quoting(Link::Allocation, Code::NotAllocated,
                     fmt::format("The pod has a node, but nothing allocated its claim {}.", said.name), said,
                     "Leave out nodeName and use a nodeSelector. A scheduler of your own must allocate and reserve the "
                     "claim before it binds.");
    case NotReserved:
      return quoting(
          Link::Reservation, Code::NotReserved,
          fmt::format("The claim {} is not reserved for this pod, so the kubelet will not prepare it.", said.name),
          said,
          "Let a scheduler bind the pod that has DRA switched on, and leave out nodeName. Whoever else binds "
          "it must first allocate the claim and add the pod to status.reservedFor.");
    default:
      return std::nullopt;
  }
}

std::optional<CheckedLink> cause_in_admission(const Subject& subject, const Complaint& said) {
  using enum Complaint::Kind;
  const std::string& node = subject.pod.node_name();
  constexpr std::string_view kAgain = "A rejected pod is never tried again, so delete it and create it anew.";
  std::optional<CheckedLink> cause;
  if (said.kind == PluginUnavailable) {
    cause = quoting(Link::Plugin, Code::DevicePluginUnavailable,
                    fmt::format("The kubelet of {} rejected the pod, since no device plugin had reported healthy {}. "
                                "After a restart of the node or its kubelet, pods are admitted before plugins return.",
                                node, said.name),
                    said, fmt::format("Get the plugin running on {} with healthy devices. {}", node, kAgain));
  } else if (said.kind == TooFewDevices) {
    cause = quoting(Link::Allocation, Code::ResourceUnavailable,
                    fmt::format("The kubelet of {} rejected the pod, since it has too few free {}.", node, said.name),
                    said, fmt::format("Leave out nodeName, so that the scheduler waits for free devices. {}", kAgain));
  } else if (said.kind == AllocateFails) {
    cause = quoting(Link::Plugin, Code::AllocateFailed,
                    fmt::format("The kubelet of {} rejected the pod, since a call to its device plugin failed.", node),
                    said, fmt::format("Read the plugin's log on {} and remove that fault. {}", node, kAgain));
  }
  if (cause && !subject.pod.status()["reason"].empty())
    cause->verdict.facts.push_back({"the pod's status.reason", subject.pod.status()["reason"].str()});
  return cause;
}

class Placement {
 public:
  explicit Placement(Explanation& explanation) : chains_(explanation.chains) {}

  /// Whether the objects have judged this link in every chain of that way which has it, or broken one before it.
  bool judged(Link link, Way way) const {
    bool any = false;
    bool all = true;
    for (const Chain& chain : chains_) {
      const auto is_earlier_cause = [&](const CheckedLink& each) {
        return each.link <= link && each.verdict.state == State::Broken;
      };
      if (std::ranges::any_of(chain.links, is_earlier_cause)) return true;
      if (chain.way != way) continue;
      any = true;
      all &= chain.state_of(link) == State::Ok || chain.state_of(link) == State::Waiting;
    }
    return any && all;
  }

  bool refused(const std::string& container) const {
    return std::ranges::any_of(chains_, [&](const Chain& chain) {
      return serves(chain, container) && chain.state_of(Link::Runtime) == State::Broken;
    });
  }

  /// Puts the cause into the chain that suits it best. `name` is that of a claim or a resource, or empty.
  void place(CheckedLink cause, Way way, const std::string& name, const std::string& container = "") {
    Chain* best = nullptr;
    for (Chain& chain : chains_) {
      const bool suits = way == Way::Unknown ? serves(chain, container) && !chain.broken() : chain.way == way;
      const bool named = !name.empty() && (chain.claim == name || chain.resource == name);
      const bool preferred = named || (way == Way::Unknown && chain.way == Way::DevicePlugin);
      if (suits && has(chain, cause.link) && (best == nullptr || preferred)) best = &chain;
    }
    if (best == nullptr) {
      best = &chains_.emplace_back(Chain{.links = {{cause.link}}, .way = way});
      (way == Way::DevicePlugin ? best->resource : best->claim) = name;
      if (!container.empty()) best->containers = {container};
    }
    for (CheckedLink& each : best->links) {
      if (each.link > cause.link && each.link != Link::Teardown) each.verdict = {};
    }
    std::ranges::find(best->links, cause.link, &CheckedLink::link)->verdict = std::move(cause.verdict);
  }

 private:
  static bool has(const Chain& chain, Link link) {
    return std::ranges::count(chain.links, link, &CheckedLink::link) > 0;
  }
  static bool serves(const Chain& chain, const std::string& container) {
    return container.empty() || std::ranges::count(chain.containers, container) > 0;
  }

  std::vector<Chain>& chains_;
};

void add_waiting_cause(const Subject& subject, Placement& placement) {
  Complaint said = subject.bound() ? subject.unprepared : Complaint::of(subject.scheduler_message());
  const Event* ungenerated = subject.latest("FailedResourceClaimCreation");
  if (said.kind == Complaint::Kind::Other && !subject.bound() && ungenerated != nullptr)
    said = Complaint::of(ungenerated->message);

  std::optional<CheckedLink> cause = cause_before_node(subject, said);
  const bool unregistered = said.kind == Complaint::Kind::Unregistered;
  if (unregistered) {
    cause = {Link::Plugin, driver_not_registered(subject, said.name)};
  } else if (said.is_past_reservation()) {
    cause = {Link::Plugin, prepare_failed(subject, {})};
  }
  const Way way = said.kind == Complaint::Kind::Insufficient ? Way::DevicePlugin : Way::Claim;
  if (!cause || placement.judged(cause->link, way)) return;
  const bool names_chain =
      !unregistered && said.kind != Complaint::Kind::ClassMissing && said.kind != Complaint::Kind::TemplateMissing;
  placement.place(*std::move(cause), way, names_chain ? said.name : "");
}

void add_refusals(const Subject& subject, Placement& placement) {
  std::vector<Json> containers = subject.pod.all_containers();
  if (containers.empty()) containers = subject.statuses;
  if (containers.empty()) containers.emplace_back();
  for (const Json& container : containers) {
    const std::string& name = container["name"].str();
    if (placement.refused(name)) continue;
    const auto any_id = [](const std::string& /*id*/) { return true; };
    if (std::optional<LinkStatus> cause = refusal_cause(subject, container, subject.refusal_of(name), any_id))
      placement.place({Link::Runtime, *std::move(cause)}, Way::Unknown, "", name);
  }
}

}  // namespace

void add_reported_causes(const Subject& subject, Explanation& explanation) {
  Placement placement(explanation);
  const Complaint rejection = subject.rejection();
  if (std::optional<CheckedLink> cause = cause_in_admission(subject, rejection)) {
    if (!placement.judged(Link::Mapping, Way::Unknown))
      placement.place(*std::move(cause), Way::DevicePlugin, rejection.name);
    return;
  }
  if (!subject.leaving()) add_waiting_cause(subject, placement);
  if (subject.prepared) add_refusals(subject, placement);
  const std::optional<LinkStatus> blocked = logged_blockage(subject);
  const auto has_teardown = [](const Chain& chain) { return chain.state_of(Link::Teardown) != State::NotReached; };
  if (blocked && std::ranges::none_of(explanation.chains, has_teardown))
    placement.place({Link::Teardown, *blocked}, Way::Claim, "");
}

}  // namespace fauxlet::sim::explain
