#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using Outcome = cdi::Resolution::Outcome;

/// Why the runtime last refused to create the container; empty if it has created it since. An Event tells of it
/// before the status does.
std::string refusal_of(const Subject& subject, const std::string& container) {
  const Json& state = subject.pod.container_status(container)["state"];
  if (state.has("running") || subject.leaving()) return "";
  const std::string& reason = state["waiting"]["reason"].str();
  if (reason == "CreateContainerError" || reason == "RunContainerError") return state["waiting"]["message"].str();
  for (auto event = subject.events.rbegin(); event != subject.events.rend(); ++event) {
    if (event->container != container) continue;
    if (event->reason == "Failed") return event->message;
    if (event->reason == "Created" || event->reason == "Started") break;
  }
  return "";
}

std::vector<std::string> unresolvable_ids(std::string_view refusal) {
  constexpr std::string_view kLead = "unresolvable CDI devices ";
  std::vector<std::string> ids;
  if (!contains(refusal, kLead)) return ids;
  for (const std::string& part : split(refusal.substr(refusal.find(kLead) + kLead.size()), ',')) {
    const std::string_view id = trim(part);
    ids.emplace_back(id.substr(0, id.substr(0, id.find_first_of(" \"")).find_last_not_of(':') + 1));
  }
  return ids;
}

/// Where the drivers' answers are not known, an ID may be this claim's unless it bears another's UID or driver.
bool may_belong_to(const Subject& subject, const Use& use, const std::string& id) {
  if (const auto own = cdi_ids_of(subject, use)) return std::ranges::count(*own, id) > 0;
  const auto is_marked = [&](const kube::ResourceClaim& claim) {
    return (!claim.uid().empty() && contains(id, claim.uid())) ||
           std::ranges::any_of(drivers_of(claim),
                               [&](const std::string& driver) { return contains(id, driver + "/"); });
  };
  return is_marked(use.claim) || std::ranges::none_of(subject.claims(), is_marked);
}

std::optional<Time> reboot_under(const Subject& subject) {
  const kube::Object node(kube::kNodes, {"", subject.pod.node_name()});
  std::optional<Time> last;
  for (const Event& event : subject.evidence.events_about(kube::kNodes, node)) {
    if (event.reason == "Rebooted" && event.time >= subject.pod.created()) last = event.time;
  }
  return last;
}

LinkStatus spec_missing(const Subject& subject, const std::string& id,
                        const std::optional<cdi::Resolution>& resolution) {
  const std::string& node = subject.pod.node_name();
  LinkStatus verdict = LinkStatus::broken(
      Code::CdiSpecMissing,
      fmt::format("The runtime of {} finds no usable CDI spec for the ID that the driver returned.", node),
      {{"the driver returned", id}},
      "Make the driver write a spec for this ID into the node's /var/run/cdi before it answers NodePrepareResources.");
  if (resolution) {
    verdict.facts.push_back({"files that define it", "none"});
  } else {
    verdict.summary += " Only the node's files can tell whether it is absent, invalid or defined twice.";
    verdict.command = fmt::format("copy /etc/cdi and /var/run/cdi from {}, and add --cdi-dir for each", node);
  }
  if (const std::optional<Time> reboot = reboot_under(subject)) {
    verdict.facts.push_back(
        {"node " + node, fmt::format("rebooted at {}, which empties /var/run/cdi", format_time(*reboot))});
    verdict.fix =
        "Make the driver write the spec again whenever it is asked to prepare, even for a claim that its checkpoint "
        "lists. Until then, delete the pod so that its claim is prepared anew.";
  }
  return verdict;
}

/// None if the ID resolves by now.
std::optional<LinkStatus> why_unresolvable(const Subject& subject, const std::string& id) {
  const NodeFacts& facts = subject.evidence.node_facts();
  const std::optional<cdi::Resolution> resolution = facts.resolve(subject.pod.node_name(), id);
  const Outcome outcome = resolution ? resolution->outcome : Outcome::Missing;
  const Fact returned{"the driver returned", id};
  if (outcome == Outcome::Resolved) return std::nullopt;
  if (outcome == Outcome::Conflict) {
    return LinkStatus::broken(Code::CdiSpecConflict,
                              "Several CDI specs in one directory define the device, so the runtime uses none.",
                              {returned, {"files that define it", listed(resolution->files)}},
                              "Delete all but one; an older version of the driver may have left the others.");
  }
  if (outcome == Outcome::Invalid) {
    return LinkStatus::broken(Code::CdiSpecInvalid,
                              "The CDI spec for the device breaks a rule, so the runtime passes over the whole file.",
                              {returned, {"file", resolution->files.front()}, {"rule", resolution->rule}},
                              "Make the driver write a spec that keeps this rule.");
  }
  if (const std::optional<StraySpec> stray = facts.stray_spec(subject.pod.node_name(), id)) {
    return LinkStatus::broken(
        Code::CdiDirNotMounted,
        "The driver wrote the CDI spec inside its own container, where the runtime cannot see it.",
        {returned,
         {"its spec", stray->path},
         {"lies in", fmt::format("pod/{}, container {}", stray->container.pod.str(), stray->container.name)},
         {"on node " + subject.pod.node_name(), "no such file"}},
        fmt::format("Mount the node's {0} at {0} in that container, as a hostPath volume.", parent_path(stray->path)));
  }
  LinkStatus missing = spec_missing(subject, id, resolution);
  if (const auto parsed = cdi::DeviceId::parse(id); !parsed) missing.facts.push_back({"rule", parsed.error().message});
  return missing;
}

LinkStatus check_refusal(const Subject& subject, const Use& use, const std::string& refusal) {
  for (const std::string& id : unresolvable_ids(refusal)) {
    if (!may_belong_to(subject, use, id)) continue;
    std::optional<LinkStatus> cause = why_unresolvable(subject, id);
    if (!cause) continue;
    cause->drivers = drivers_of(use.claim);
    return *std::move(cause);
  }
  if (contains(refusal, "unresolvable CDI devices"))
    return LinkStatus::waiting("its specs are in place; the last attempt stopped at another's, or came too early");
  if (contains(refusal, "CDI")) {
    return LinkStatus::broken(
        Code::CdiSpecInvalid, "The runtime cannot apply the edits of the device's CDI spec.",
        {{"the runtime says", refusal}},
        "Make the spec name only what the node has, or create what it names before preparing ends.");
  }
  if (contains(refusal, "NRI")) {
    return LinkStatus::broken(
        Code::NriRefused, "An NRI plugin refused to let the container be created.", {{"the runtime says", refusal}},
        fmt::format("Remove what the plugin objects to; its log on {} says more.", subject.pod.node_name()));
  }
  return LinkStatus::waiting("the container fails for a reason other than devices: " + refusal);
}

}  // namespace

LinkStatus check_runtime(const Subject& subject, const Use& use) {
  if (!subject.prepared || use.container.is_null()) return {};
  if (use.claim.allocated() && use.claim.devices().empty()) return LinkStatus::ok("nothing to inject");
  if (const std::string refusal = refusal_of(subject, use.container_name()); !refusal.empty())
    return check_refusal(subject, use, refusal);

  const Json& status = subject.pod.container_status(use.container_name());
  if (status["containerID"].empty() && !status["state"].has("running") && !status["state"].has("terminated")) {
    const std::string& reason = status["state"]["waiting"]["reason"].str();
    return LinkStatus::waiting("the container has not been created" + (reason.empty() ? "" : ": " + reason));
  }
  if (const auto ids = cdi_ids_of(subject, use)) return LinkStatus::ok("created with " + listed(*ids));
  if (subject.leaving()) return LinkStatus::ok("the container was created");
  return LinkStatus::unknown("the container was created; only the node knows with which CDI IDs",
                             fmt::format("on {}: cat /var/lib/kubelet/dra_manager_state", subject.pod.node_name()));
}

}  // namespace fauxlet::sim::explain
