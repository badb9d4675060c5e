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
std::string prepare_error(const Event& failure) {
  constexpr std::string_view kLead = "prepare dynamic resources: ";
  const std::size_t lead = failure.message.rfind(kLead);
  return lead == std::string::npos ? failure.message : failure.message.substr(lead + kLead.size());
}

bool says_any(std::string_view text, std::initializer_list<std::string> phrases) {
  return std::ranges::any_of(phrases, [&](const std::string& phrase) { return contains(text, phrase); });
}

bool calls_unregistered(const std::string& error, const std::string& driver) {
  return says_any(error, {"driver " + driver + " is not registered", "plugin name " + driver + " not found"});
}

/// True if the kubelet's error is about a link before this one, an unregistered driver, or another claim.
bool points_elsewhere(const std::string& error, const kube::ResourceClaim& claim) {
  if (says_any(error, {"ResourceClaim " + claim.name() + ": ", "claim " + claim.key().str() + ": ",
                       "same name " + claim.name() + " and"})) {
    return contains(error, "fetch ResourceClaim");
  }
  return says_any(error, {"failed for ResourceClaim ", "failed for claim ", "ResourceClaim with same name",
                          "fetch ResourceClaim", "is not allowed to use", "not created yet", "was not created for pod",
                          "not allocated", "is not registered", "not found in the list of registered"});
}

LinkStatus blaming(std::vector<std::string> drivers, std::string error, LinkStatus verdict) {
  verdict.drivers = std::move(drivers);
  verdict.error = std::move(error);
  return verdict;
}

LinkStatus driver_not_registered(const Subject& subject, const std::string& driver, const std::string& error) {
  const std::string& node = subject.pod.node_name();
  std::vector<Fact> facts = {{"the devices' driver", driver}};
  if (calls_unregistered(error, driver)) facts.push_back({"the kubelet says", error});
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

LinkStatus prepare_failed(const Subject& subject, const std::vector<std::string>& drivers, const Event& failure) {
  const std::string error = prepare_error(failure);
  const bool by_kubelet = says_any(error, {"ResourceClaim with same name", "checkpoint ResourceClaim"});
  return blaming(
      drivers, error,
      LinkStatus::broken(
          Code::PrepareFailed,
          fmt::format("The kubelet of {} could not get the pod's devices prepared.", subject.pod.node_name()),
          {{drivers.size() == 1 ? "the driver" : "one of the drivers", join(drivers, ", ")},
           {"the kubelet says", error},
           {"last seen", format_time(failure.time)}},
          fmt::format("Read the {} log on {} and remove that fault. The kubelet tries again every 60 to 90 seconds.",
                      by_kubelet ? "kubelet's" : "driver's", subject.pod.node_name())));
}

/// A kubelet's error about a whole call names no driver, so any of the pod's may be meant.
std::vector<std::string> suspects(const Subject& subject, const kube::ResourceClaim& claim, const std::string& error) {
  const bool names_claim = says_any(error, {"failed for ResourceClaim ", "failed for claim ", "with same name "});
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
                     {{"the pod", "deleted, in phase " + subject.pod.phase()}, std::move(reason)},
                     fmt::format("Get {} running and answering on {} again, and the pod goes by itself. Forcing the "
                                 "deletion leaves the devices prepared. Next time remove the pods before the driver.",
                                 listed(drivers), node)));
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

LinkStatus check_plugin(const Subject& subject, const kube::ResourceClaim& claim) {
  const std::vector<std::string> drivers = drivers_of(claim);
  if (drivers.empty()) return LinkStatus::ok("nothing to prepare");
  if (subject.prepared) return LinkStatus::ok("prepared by " + listed(drivers));
  if (!subject.bound() || subject.leaving()) return {};

  const NodeFacts& facts = subject.evidence.node_facts();
  const std::string& node = subject.pod.node_name();
  const Event* failure = subject.latest("FailedPrepareDynamicResources");
  if (failure == nullptr) {
    if (facts.held(subject.pod, claim))
      return LinkStatus::waiting(fmt::format("the kubelet of {} has not had it prepared yet", node));
    if (!subject.evidence.covers(kube::kEvents)) return not_collected(kube::kEvents);
    return LinkStatus::unknown("not prepared yet, and no Event says why",
                               fmt::format("on {}: journalctl -u kubelet | grep {}", node, subject.pod.name()));
  }

  const std::string error = prepare_error(*failure);
  for (const std::string& driver : drivers) {
    const bool registered = facts.registered(node, driver).value_or(!calls_unregistered(error, driver));
    if (!registered) return driver_not_registered(subject, driver, error);
  }
  const std::vector<std::string> suspected = suspects(subject, claim, error);
  if (points_elsewhere(error, claim) || std::ranges::find_first_of(drivers, suspected) == drivers.end()) {
    return LinkStatus::waiting("the kubelet tries again soon; its last attempt stopped at something else");
  }
  return prepare_failed(subject, suspected, *failure);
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
