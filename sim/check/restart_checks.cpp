#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "sim/check/trial.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::check {
namespace {

/// Until it has looked again, Kubernetes's library (up to 0.36) misses the deletion of a slice that it has written.
constexpr Duration kLibrarysSecondLook = 33s;
/// A driver that has left its slices alone for this long has done what it does when it starts.
constexpr Duration kPublishingPause = 3s;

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

void registers_with_a_new_kubelet(Trial& trial) {
  trial.driver.restart_kubelet();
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
  if (trial.context.until([&] { return before.missing().empty(); })) return;
  fail(fmt::format("the new kubelet deleted the node's slices, and {} did not come back {}",
                   explain::listed(before.missing()), trial.context.in_time()));
}

void stays_up_for_an_hour(Trial& trial) {
  constexpr Duration kLongWait = 65min;
  if (trial.context.on_wall_clock()) skip("it needs the virtual clock");
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  given(trial.calls.inject(devices));
  const std::set<std::string> published = devices_published(trial.driver);

  Runner& runner = trial.context.runner();
  const Time began = runner.now();
  while (runner.now() < began + kLongWait) {
    runner.run_until(runner.now() + 1min);
    const std::string when = "after " + format_duration(std::chrono::floor<std::chrono::minutes>(runner.now() - began));
    demand(trial.driver.still_runs(), when);
    if (!trial.driver.registered_on(trial.driver.node())) fail(when + ", the driver was no longer registered");
  }
  trial.context.tell("waited for " + format_duration(kLongWait));
  if (!std::ranges::includes(devices_published(trial.driver), published))
    fail("after an hour, some devices are no longer published");
  demand_continuity(trial, claim, devices, "after an hour");
}

constexpr std::array kRestartChecks = {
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
    Check{"registers-with-a-new-kubelet", "A restarted kubelet finds the driver again.",
          "A kubelet forgets its plugins, and asks each socket in the registry anew.",
          "Serve the registration socket for as long as you run.", registers_with_a_new_kubelet},
    Check{"stays-up-for-an-hour", "After an hour, the driver still runs, and its devices and claims are intact.",
          "Deadlines, periodic clean-ups and expiring tokens strike long after a short test has ended.",
          "Give the plugin a context without a deadline, and let a clean-up spare the claims that still exist.",
          stays_up_for_an_hour},
    Check{"republishes-wiped-slices", "The devices come back after a restarted kubelet has deleted their slices.",
          "A kubelet deletes all of its node's slices when it starts.",
          "Watch your slices and put back what is missing, as the resourceslice controller does after 30 s.",
          republishes_wiped_slices},
};

}  // namespace

std::span<const Check> restart_checks() { return kRestartChecks; }

}  // namespace fauxlet::sim::check
