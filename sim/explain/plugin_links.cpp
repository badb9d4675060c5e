#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/node.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/wording.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Without the kubelet's "Failed to prepare dynamic resources: ".
std::string prepare_error(const Subject& subject) {
  constexpr std::string_view kLead = "prepare dynamic resources: ";
  const std::string& text = subject.unprepared.text;
  const std::size_t lead = text.rfind(kLead);
  return lead == std::string::npos ? text : text.substr(lead + kLead.size());
}

/// True if the kubelet's error is about a link before this one, an unregistered driver, or another claim.
bool points_elsewhere(const Complaint& error, const kube::ResourceClaim& claim) {
  return !error.is_past_reservation() || error.kind == Complaint::Kind::Unregistered ||
         (!error.name.empty() && error.name != claim.name());
}

LinkStatus blaming(std::vector<std::string> drivers, std::string error, LinkStatus verdict) {
  verdict.drivers = std::move(drivers);
  verdict.error = std::move(error);
  return verdict;
}

/// A kubelet's error about a whole call names no driver, so any of the pod's may be meant.
std::vector<std::string> suspects(const Subject& subject, const kube::ResourceClaim& claim) {
  const bool names_claim = !subject.unprepared.name.empty();
  std::set<std::string> drivers;
  for (const kube::ResourceClaim& each : names_claim ? std::vector{claim} : subject.claims()) {
    const std::optional<HeldClaim> held = subject.evidence.node_facts().held(subject.pod, each);
    for (const std::string& driver : drivers_of(each)) {
      if (!held || !held->prepared.contains(driver)) drivers.insert(driver);
    }
  }
  return drivers.empty() ? drivers_of(claim) : std::vector(drivers.begin(), drivers.end());
}

LinkStatus unprepare_blocked(const Subject& subject, const std::vector<std::string>& drivers, Fact reason) {
  const std::string& node = subject.pod.node_name();
  return blaming(drivers, "",
                 LinkStatus::broken(
                     Code::UnprepareBlocked,
                     "The pod's containers have ended, but the kubelet keeps it until its claims are unprepared.",
                     {{"the pod", subject.pod.phase().empty() ? "deleted" : "deleted, in phase " + subject.pod.phase()},
                      std::move(reason)},
                     fmt::format("Get {} running and answering on {} again, and the pod goes by itself. Forcing the "
                                 "deletion leaves the devices prepared. Next time remove the pods before the driver.",
                                 drivers.empty() ? "the driver" : listed(drivers), node)));
}

std::optional<LinkStatus> known_blockage(const Subject& subject, const std::vector<std::string>& drivers,
                                         const HeldClaim& held) {
  const std::string& node = subject.pod.node_name();
  for (const std::string& driver : drivers) {
    const auto error = held.unprepare_errors.find(driver);
    if (held.prepared.contains(driver) && subject.evidence.node_facts().registered(node, driver) == false) {
      return unprepare_blocked(subject, {driver}, {driver, "is not registered on " + node});
    }
    if (error != held.unprepare_errors.end())
      return unprepare_blocked(subject, {driver}, {driver + " says", error->second});
  }
  return std::nullopt;
}

}  // namespace

LinkStatus driver_not_registered(const Subject& subject, const std::string& driver) {
  const std::string error = prepare_error(subject);
  const std::string& node = subject.pod.node_name();
  std::vector<Fact> facts = {{"the devices' driver", driver}};
  if (subject.unprepared.name == driver) facts.push_back({"the kubelet says", error});
  for (const FailedProgram& failed : subject.evidence.node_facts().failed_plugins(node)) {
    facts.push_back({fmt::format("pod/{}, container {}", failed.container.pod.str(), failed.container.name),
                     fmt::format("exited with code {}{}{}", failed.exit_code, failed.last_words.empty() ? "" : ": ",
                                 failed.last_words)});
  }
  return blaming(
      {driver}, error,
      LinkStatus::broken(Code::DriverNotRegistered,
                         fmt::format("The driver {} has not registered with the kubelet of {}.", driver, node), facts,
                         fmt::format("Start the driver on {}. If it runs, check that it registers under exactly this "
                                     "name, and that it mounts /var/lib/kubelet/plugins_registry from the node.",
                                     node)));
}

LinkStatus prepare_failed(const Subject& subject, const std::vector<std::string>& drivers) {
  const std::string error = prepare_error(subject);
  const bool by_kubelet = subject.unprepared.kind == Complaint::Kind::KubeletState;
  std::vector<Fact> facts;
  if (!drivers.empty())
    facts.push_back({drivers.size() == 1 ? "the driver" : "one of the drivers", join(drivers, ", ")});
  facts.push_back({"the kubelet says", error});
  if (const Time seen = subject.latest("FailedPrepareDynamicResources")->time; seen != Time())
    facts.push_back({"last seen", format_time(seen)});
  if (subject.unprepared.kind == Complaint::Kind::ClaimUnreadable) {
    return blaming(
        {}, error,
        LinkStatus::broken(
            Code::PrepareFailed,
            fmt::format("The kubelet of {} cannot read the claim from the API server, so it never asks the driver.",
                        subject.pod.node_name()),
            {{"the kubelet says", error}},
            "Let the API server serve the version of resource.k8s.io that this kubelet asks for (v1beta1 up to "
            "Kubernetes "
            "1.33, v1 from 1.34 on), or bring the kubelet to the server's release. If the request is forbidden, see to "
            "the node's permissions."));
  }
  return blaming(
      drivers, error,
      LinkStatus::broken(
          Code::PrepareFailed,
          fmt::format("The kubelet of {} could not get the pod's devices prepared.", subject.pod.node_name()), facts,
          fmt::format("Read the {} log on {} and remove that fault. The kubelet tries again every 60 to 90 seconds.",
                      by_kubelet ? "kubelet's" : "driver's", subject.pod.node_name())));
}

std::optional<LinkStatus> logged_blockage(const Subject& subject) {
  const std::vector<Complaint> lines = subject.logged(Complaint::Stage::Teardown);
  if (lines.empty() || !(subject.pod.deleting() || subject.pod.phase().empty())) return std::nullopt;
  const Complaint& line = lines.front();
  LinkStatus verdict =
      unprepare_blocked(subject, line.name.empty() ? std::vector<std::string>() : std::vector{line.name},
                        {"the kubelet says", line.text});
  verdict.error = line.text;
  return verdict;
}

LinkStatus check_plugin(const Subject& subject, const kube::ResourceClaim& claim) {
  const std::vector<std::string> drivers = drivers_of(claim);
  if (drivers.empty()) return LinkStatus::ok("nothing to prepare");
  if (subject.prepared) return LinkStatus::ok("prepared by " + listed(drivers));
  if (!subject.bound() || subject.leaving()) return {};

  const NodeFacts& facts = subject.evidence.node_facts();
  const std::string& node = subject.pod.node_name();
  const Complaint& error = subject.unprepared;
  if (error.kind == Complaint::Kind::Other) {
    if (facts.held(subject.pod, claim))
      return LinkStatus::waiting(fmt::format("the kubelet of {} has not had it prepared yet", node));
    if (!subject.evidence.covers(kube::kEvents)) return not_collected(subject.evidence, kube::kEvents);
    return LinkStatus::unknown("not prepared yet, and no Event says why",
                               fmt::format("on {}: journalctl -u kubelet | grep {}", node, subject.pod.name()));
  }

  for (const std::string& driver : drivers) {
    const bool registered =
        facts.registered(node, driver).value_or(error.kind != Complaint::Kind::Unregistered || error.name != driver);
    if (!registered) return driver_not_registered(subject, driver);
  }
  const std::vector<std::string> suspected = suspects(subject, claim);
  if (points_elsewhere(error, claim) || std::ranges::find_first_of(drivers, suspected) == drivers.end()) {
    return LinkStatus::waiting("the kubelet tries again soon; its last attempt stopped at something else");
  }
  return prepare_failed(subject, suspected);
}

LinkStatus check_teardown(const Subject& subject, const kube::ResourceClaim& claim) {
  const kube::Pod& pod = subject.pod;
  // A kubelet holds back the final phase until the claims are unprepared.
  if (pod.finished()) return LinkStatus::ok("unprepared");
  const std::vector<Json> containers = pod.all_containers();
  const auto any_is = [&](std::string_view state, std::span<const Json> among) {
    return std::ranges::any_of(
        among, [&](const Json& each) { return pod.container_status(each["name"].str())["state"].has(state); });
  };
  const kube::Node node = subject.evidence.find(kube::kNodes, {"", pod.node_name()});
  if (node && !node.ready()) return LinkStatus::waiting(fmt::format("node {} is not ready", pod.node_name()));
  if (any_is("running", containers)) return LinkStatus::waiting("the containers are being stopped");

  const std::vector<std::string> drivers = drivers_of(claim);
  if (const std::optional<HeldClaim> held = subject.evidence.node_facts().held(pod, claim)) {
    return known_blockage(subject, drivers, *held)
        .value_or(LinkStatus::waiting("nothing keeps the claim from being unprepared"));
  }
  if (std::optional<LinkStatus> logged = logged_blockage(subject)) {
    if (logged->drivers.empty()) logged->drivers = drivers;
    return *std::move(logged);
  }
  const std::string command = fmt::format("on {}: journalctl -u kubelet | grep -i unprepare", pod.node_name());
  const bool overdue =
      parse_time(pod.metadata()["deletionTimestamp"].str()).value_or(Time::max()) < subject.evidence.latest();
  const bool taken_on = subject.prepared || (overdue && kube::is_reserved_for(claim, pod));
  if (!taken_on || !(overdue || any_is("terminated", pod.containers())))
    return LinkStatus::unknown("the dump does not show how far the kubelet has come", command);

  std::set<std::string> all;
  for (const kube::ResourceClaim& each : subject.claims())
    std::ranges::copy(drivers_of(each), std::inserter(all, all.end()));
  const std::vector<std::string> suspected(all.begin(), all.end());
  LinkStatus verdict =
      unprepare_blocked(subject, suspected, {"waits for", join(suspected, " or ") + " on " + pod.node_name()});
  verdict.command = command;
  return verdict;
}

}  // namespace fauxlet::sim::explain
