#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

void stops_on_sigterm(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  const Duration grace = std::chrono::seconds(pod.spec()["terminationGracePeriodSeconds"].integer());
  if (grace == Duration::zero()) skip("the driver's pod has no grace period");
  std::set<std::string> running = trial.driver.installation().containers_on(trial.driver.node());
  std::string killed;
  const Subscription exits = trial.context.cluster().world().trace().observe([&](const TraceEntry& entry) {
    const auto* exit = entry.as<fakes::ContainerExited>();
    if (exit != nullptr && running.erase(exit->container.id) > 0 && exit->code == kKilledCode)
      killed = exit->container.name;
  });
  trial.driver.delete_pod(pod);
  if (!trial.context.until([&] { return running.empty(); }, grace + trial.context.target().patience))
    give_up("the kubelet did not stop the driver's pod", {pod});
  if (!killed.empty())
    fail(fmt::format("container {} still ran {} after SIGTERM, and was killed", killed, format_duration(grace)));
}

void leaves_no_stale_socket(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  const std::string socket = trial.driver.registrar().path;
  trial.driver.delete_pod(pod);
  given(trial.driver.await_return(pod));
  if (trial.driver.machine().host().disk().type(socket) == FileType::Socket && !trial.driver.info_at(socket))
    fail(fmt::format("the old pod left {} behind", socket));
}

void survives_a_rolling_update(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  const kube::Object daemon_set = trial.context.peek(kube::kDaemonSets, {pod.ns(), pod.controller()["name"].str()});
  if (daemon_set.spec()["updateStrategy"]["type"] != "RollingUpdate") skip("the driver's DaemonSet does not roll");
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  given(trial.calls.inject(devices));
  trial.driver.roll(Json::map().set_at({"metadata", "annotations", "fauxlet.dev/revision"}, "2"), "the pod template");
  demand_continuity(trial, claim, devices, "after the update");
}

/// The DaemonSet's lists of containers, with the images of the newer version.
Json upgraded_containers(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  const kube::Object daemon_set = trial.context.peek(kube::kDaemonSets, {pod.ns(), pod.controller()["name"].str()});
  Json lists;
  for (const char* list : {"initContainers", "containers"}) {
    Json containers = daemon_set.spec()["template"]["spec"][list];
    if (containers.empty()) continue;
    for (Json& container : containers.edit_items()) {
      for (const auto& [older, newer] : trial.context.target().upgrades) {
        if (matches_wildcard(older, container["image"].str())) container.set("image", newer);
      }
    }
    if (containers != daemon_set.spec()["template"]["spec"][list]) lists.set(list, containers);
  }
  if (lists.is_null()) give_up("--upgrade-from names no image of the driver's pod");
  return lists;
}

void upgrades_from_an_older_version(Trial& trial) {
  if (trial.context.target().upgrades.empty()) skip("it needs --upgrade-from");
  const Claim first = trial.claims.hold("first");
  const Devices passing = given(trial.calls.prepare(first));
  given(trial.calls.unprepare(first));
  const bool unpreparing_shows = !trial.calls.inject(passing);
  const Devices devices = given(trial.calls.prepare(first));
  given(trial.calls.inject(devices));
  const std::optional<Claim> second = trial.claims.try_hold("second", trial.claims.plain());
  const Devices ending = second ? given(trial.calls.prepare(*second)) : Devices();

  trial.driver.roll(Json::map({{"spec", upgraded_containers(trial)}}),
                    "the older version to the newer in the pod template");
  const std::string when = "after the upgrade";
  if (second) {
    demand(trial.calls.unprepare(*second), when);
    if (unpreparing_shows && trial.calls.inject(ending))
      fail(when + ", unpreparing succeeded, but left the claim's CDI devices");
  }
  // The newer version may name its CDI devices otherwise, as long as the old names last.
  demand(trial.calls.inject(devices), when);
  demand(trial.calls.inject(demand(trial.calls.prepare(first), when)), when);
  demand(trial.calls.unprepare(first), when);
  trial.claims.release(first);
  demand(trial.calls.inject(demand(trial.calls.prepare(trial.claims.hold_successor(first)), when)), when);
}

constexpr std::array kUpdateChecks = {
    Check{"stops-on-sigterm", "The driver exits on SIGTERM within its grace period.",
          "Otherwise every update waits for SIGKILL on every node, and nothing is cleaned up.",
          "Catch SIGTERM, stop the plugin and return. A shell in front of the driver must exec it.", stops_on_sigterm},
    Check{"leaves-no-stale-socket", "A replaced pod leaves no socket in the plugin registry.",
          "The kubelet dials a stale socket for ever, and each update adds one.",
          "Stop the plugin before you exit; no later pod knows a socket that is named after this one.",
          leaves_no_stale_socket},
    Check{"survives-a-rolling-update", "After a rolling update the driver is registered, and its claims are intact.",
          "Workloads keep running, and the new pod must finish what the old one began.",
          "Keep state on a hostPath volume, and leave claims alone when you stop. With maxSurge, name the sockets "
          "after the pod's UID.",
          survives_a_rolling_update},
    Check{kUpgradeCheck, "The driver takes over the claims that its older version has prepared.",
          "Nodes are not drained for an upgrade, and the older version's checkpoint is all that the newer finds.",
          "Keep reading the older format of your checkpoint, and keep the names of devices and spec files.",
          upgrades_from_an_older_version},
};

}  // namespace

std::span<const Check> update_checks() { return kUpdateChecks; }

}  // namespace fauxlet::sim::check
