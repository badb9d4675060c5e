#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "sim/check/trial.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr int kKilledAfterGrace = 137;
/// Until it has looked again, Kubernetes's library (up to 0.36) misses the deletion of a slice that it has written.
constexpr Duration kLibrarysSecondLook = 33s;
/// A driver that has left its slices alone for this long has done what it does when it starts.
constexpr Duration kPublishingPause = 3s;

void restarts_after_a_crash(Trial& trial) {
  trial.driver.crash();
  demand(trial.driver.await_return());
}

/// What a claim that was prepared by an earlier process may count on.
void demand_continuity(Trial& trial, const Claim& claim, const Devices& devices, const std::string& when) {
  demand(trial.calls.inject(devices), when);
  const Devices again = demand(trial.calls.prepare(claim), when);
  if (again != devices)
    fail(fmt::format("{}, the reply has {}, but it had {}", when, describe(again), describe(devices)));
  demand(trial.calls.unprepare(claim), when);
}

void claims_survive_a_crash(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  given(trial.calls.inject(devices));
  trial.driver.crash();
  given(trial.driver.await_return());
  demand_continuity(trial, claim, devices, "after the crash");
}

void unprepares_after_a_crash(Trial& trial) {
  const Claim first = trial.claims.hold("first");
  const Devices usual = trial.calls.given_cdi_devices(first);
  given(trial.calls.unprepare(first));
  if (trial.calls.inject(usual)) skip("unpreparing shows in no CDI spec of this driver");
  trial.claims.release(first);

  const Claim next = trial.claims.hold_successor(first);
  const Devices devices = trial.calls.given_cdi_devices(next);
  trial.driver.crash();
  given(trial.driver.await_return());
  demand(trial.calls.unprepare(next), "after the crash");
  if (trial.calls.inject(devices)) fail("after the crash, unpreparing succeeded, but left the claim's CDI devices");
}

void reboot_restores_cdi_specs(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  trial.calls.given_cdi_devices(claim);
  trial.driver.reboot();
  given(trial.driver.await_return());
  const Devices devices = demand(trial.calls.prepare(claim), "after the reboot");
  if (cdi_ids_of(devices).empty()) fail("after the reboot, the reply has no CDI IDs");
  demand(trial.calls.inject(devices), "though the claim was prepared again after the reboot");
}

void unprepares_after_a_reboot(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  given(trial.calls.prepare(claim));
  trial.driver.reboot();
  given(trial.driver.await_return());
  demand(trial.calls.unprepare(claim), "after the reboot");
}

/// The node's devices as "pool/name", in slices that are not among `old`.
std::set<std::string> devices_published(const Driver& driver, const std::vector<kube::ResourceSlice>& old = {}) {
  std::set<std::string> names;
  for (const kube::ResourceSlice& slice : driver.installation().slices_of(driver.node())) {
    if (std::ranges::find(old, slice.uid(), &kube::Object::uid) != old.end()) continue;
    for (const Json& device : slice.devices()) names.insert(slice.pool() + "/" + device["name"].str());
  }
  return names;
}

/// Notes a node's devices before its kubelet wipes their slices.
class Inventory {
 public:
  explicit Inventory(Trial& trial)
      : trial_(trial),
        slices_(trial.driver.installation().slices_of(trial.driver.node())),
        devices_(devices_published(trial.driver)) {
    if (devices_.empty()) skip("the driver's slices belong to no single node");
  }

  std::set<std::string> new_devices() const { return devices_published(trial_.driver, slices_); }

  std::vector<std::string> missing() const {
    std::vector<std::string> names;
    std::ranges::set_difference(devices_, new_devices(), std::back_inserter(names));
    return names;
  }

 private:
  Trial& trial_;
  std::vector<kube::ResourceSlice> slices_;
  std::set<std::string> devices_;
};

void device_names_survive_a_reboot(Trial& trial) {
  const Inventory before(trial);
  trial.driver.reboot();
  given(trial.driver.await_return());
  if (trial.context.until([&] { return before.missing().empty(); })) return;
  const std::set<std::string> after = before.new_devices();
  fail(fmt::format("after the reboot, the node lacks the devices {}; it has {}", explain::listed(before.missing()),
                   explain::listed({after.begin(), after.end()})));
}

void delete_daemon_pod(Trial& trial, const kube::Pod& pod) {
  trial.driver.expect_exit();
  trial.context.send({.verb = kube::Verb::Delete, .resource = kube::kPods, .key = pod.key()});
  trial.context.tell("deleted the driver's pod " + pod.key().str());
}

void stops_on_sigterm(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  const Duration grace = std::chrono::seconds(pod.spec()["terminationGracePeriodSeconds"].integer());
  if (grace == Duration::zero()) skip("the driver's pod has no grace period");
  std::set<std::string> running = trial.driver.installation().containers_on(trial.driver.node());
  std::string killed;
  const Subscription exits = trial.context.cluster().world().trace().observe([&](const TraceEntry& entry) {
    const auto* exit = entry.as<fakes::ContainerExited>();
    if (exit != nullptr && running.erase(exit->container.id) > 0 && exit->code == kKilledAfterGrace)
      killed = exit->container.name;
  });
  delete_daemon_pod(trial, pod);
  if (!trial.context.until([&] { return running.empty(); }, grace + trial.context.target().patience))
    give_up("the kubelet did not stop the driver's pod", {pod});
  if (!killed.empty())
    fail(fmt::format("container {} still ran {} after SIGTERM, and was killed", killed, format_duration(grace)));
}

void leaves_no_stale_socket(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  const std::string socket = trial.driver.registrar().path;
  delete_daemon_pod(trial, pod);
  given(trial.driver.await_return(pod));
  if (trial.driver.machine().host().disk().type(socket) == FileType::Socket && !trial.driver.info_at(socket))
    fail(fmt::format("the old pod left {} behind", socket));
}

void survives_a_rolling_update(Trial& trial) {
  const kube::Pod pod = trial.driver.daemon_pod();
  kube::Request change{
      .verb = kube::Verb::Patch, .resource = kube::kDaemonSets, .key = {pod.ns(), pod.controller()["name"].str()}};
  if (trial.context.peek(kube::kDaemonSets, change.key).spec()["updateStrategy"]["type"] != "RollingUpdate")
    skip("the driver's DaemonSet does not roll");
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  given(trial.calls.inject(devices));

  trial.driver.expect_exit();
  change.body.set_at({"spec", "template", "metadata", "annotations", "fauxlet.dev/revision"}, "2");
  trial.context.send(change);
  trial.context.tell("changed the pod template of DaemonSet " + change.key.str());
  // Every other node may have its turn first.
  const Duration limit = trial.context.target().patience * std::ssize(trial.context.cluster().machines());
  if (!trial.context.until([&] { return !trial.context.peek(kube::kPods, pod.key()); }, limit)) {
    const std::vector<kube::Pod> pods = trial.driver.installation().pods();
    fail(fmt::format("the update did not replace pod {} within {}", pod.name(), format_duration(limit)),
         {pods.begin(), pods.end()});
  }
  demand(trial.driver.await_return(pod), "once the old pod was gone");
  demand_continuity(trial, claim, devices, "after the update");
}

void registers_with_a_new_kubelet(Trial& trial) {
  trial.driver.restart_kubelet();
  trial.driver.expect_exit();
  demand(trial.driver.await_return());
}

/// Brings an outside driver to where it has long been running. A new process that finds its slices in place writes
/// none, which is quicker than waiting.
void let_publishing_rest(Trial& trial) {
  const std::vector<kube::Pod> pods = trial.driver.installation().pods_on(trial.driver.node());
  if (!trial.context.cluster().spec().live.on()) return;
  const auto elapsed = [&] { return trial.context.cluster().world().elapsed(); };
  Duration written = elapsed();
  if (pods.size() == 1 && trial.heard.requests_of(pods.front()).last_slice_write > 0s) {
    const auto requests = [&] { return trial.heard.requests_of(pods.front()); };
    const Duration crashed = elapsed();
    trial.driver.crash();
    given(trial.driver.await_return());
    trial.context.until([&] {
      return requests().last_about_slices > crashed && elapsed() > requests().last_about_slices + kPublishingPause;
    });
    written = requests().last_slice_write;
    if (written < crashed) return;
  }
  trial.context.runner().run_until(trial.context.cluster().world().began() + written + kLibrarysSecondLook);
}

void republishes_wiped_slices(Trial& trial) {
  let_publishing_rest(trial);
  const Inventory before(trial);
  trial.driver.restart_kubelet();
  trial.driver.expect_exit();
  if (trial.context.until([&] { return before.missing().empty(); })) return;
  fail(fmt::format("the new kubelet deleted the node's slices, and {} did not come back {}",
                   explain::listed(before.missing()), trial.context.in_time()));
}

constexpr std::array kRestartChecks = {
    Check{"restarts-after-a-crash", "After SIGKILL, the driver starts and registers again.",
          "A killed process leaves its sockets and lock files behind.",
          "Remove a stale socket before you listen, and use locks that end with their process.",
          restarts_after_a_crash},
    Check{"claims-survive-a-crash", "After SIGKILL, a prepared claim keeps its CDI devices and its reply.",
          "Pods outlive the driver, and the kubelet does not prepare their claims again for it.",
          "Keep each claim's state on a hostPath volume, and leave its spec alone when you start.",
          claims_survive_a_crash},
    Check{"unprepares-after-a-crash", "After SIGKILL, unpreparing undoes what the earlier process did.",
          "A claim that the new process takes for unknown keeps its device set up for ever.",
          "Find what to undo on the node's disk, by the claim's UID, and not in memory.", unprepares_after_a_crash},
    Check{"reboot-restores-cdi-specs", "After a reboot, preparing a claim again brings back its CDI spec.",
          "A reboot empties /var/run/cdi but keeps your checkpoint, and the pod's containers would never start again.",
          "Write the spec on every prepare, even for a claim that the checkpoint has.", reboot_restores_cdi_specs},
    Check{"unprepares-after-a-reboot", "After a reboot, unpreparing a claim from before it succeeds.",
          "A pod that was deleted while its node was down is never prepared again, and would stay Terminating.",
          "Count a missing spec, or a device that is already reset, as success.", unprepares_after_a_reboot},
    Check{"device-names-survive-a-reboot", "After a reboot, the devices are published under the same names.",
          "Allocations name their devices, and last longer than a boot.",
          "Derive names from something lasting, such as a PCI address or a serial number.",
          device_names_survive_a_reboot},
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
    Check{"registers-with-a-new-kubelet", "A restarted kubelet finds the driver again.",
          "A kubelet forgets its plugins, and asks each socket in the registry anew.",
          "Serve the registration socket for as long as you run.", registers_with_a_new_kubelet},
    Check{"republishes-wiped-slices", "The devices come back after a restarted kubelet has deleted their slices.",
          "A kubelet deletes all of its node's slices when it starts.",
          "Watch your slices and put back what is missing, as the resourceslice controller does after 30 s.",
          republishes_wiped_slices},
};

}  // namespace

std::span<const Check> restart_checks() { return kRestartChecks; }

}  // namespace fauxlet::sim::check
