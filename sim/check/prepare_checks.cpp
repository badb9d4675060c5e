#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::check {
namespace {

/// For a driver that tidies up in the background.
constexpr Duration kTidyingTime = 3s;

bool is_allocated_as(const kube::AllocatedDevice& allocated, const plugin::Device& device) {
  return allocated.pool() == device.pool_name && allocated.device() == device.device_name;
}

void cdi_ids_resolve(Trial& trial) {
  const Devices devices = given(trial.calls.prepare(trial.claims.hold("first")));
  if (cdi_ids_of(devices).empty()) skip("the driver returns no CDI IDs");
  demand(trial.calls.inject(devices));
}

void reply_names_the_devices(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  const Devices devices = given(trial.calls.prepare(claim));
  if (devices.empty()) skip("the driver returns no devices");
  const kube::AllocatedDevice allocated = claim.devices().front();
  for (const plugin::Device& device : devices) {
    if (is_allocated_as(allocated, device)) continue;
    fail(fmt::format("the reply has pool {} and device {}, but the claim has {} and {}", quote(device.pool_name),
                     quote(device.device_name), quote(allocated.pool()), quote(allocated.device())));
  }
}

/// A container that names a request must get its device, and no other request's.
void demand_requests_of_allocation(const Claim& claim, const Devices& devices) {
  if (cdi_ids_of(devices).empty()) skip("the driver returns no CDI IDs");
  const std::vector<kube::AllocatedDevice> allocation = claim.devices();
  for (const kube::AllocatedDevice& allocated : allocation) {
    const std::string request = allocated.main_request();
    bool reached = false;
    for (const plugin::Device& device : devices) {
      const std::vector<std::string>& names = device.request_names;
      if (device.cdi_device_ids.empty() || (!names.empty() && std::ranges::find(names, request) == names.end()))
        continue;
      const auto is_it = [&](const kube::AllocatedDevice& each) { return is_allocated_as(each, device); };
      if (!is_it(allocated) && std::ranges::any_of(allocation, is_it))
        fail(fmt::format("a container that names request {} would also get {}", request, describe({device})));
      reached = true;
    }
    if (!reached) fail(fmt::format("a container that names request {} would get no device", request));
  }
}

void requests_stay_apart(Trial& trial) {
  const Json one = trial.claims.one_device();
  const Json requests = Json::list({Claims::request("left", one), Claims::request("right", one)});
  const Claim claim = trial.claims.hold("pair", Json::map({{"requests", requests}}));
  demand_requests_of_allocation(claim, demand(trial.calls.prepare(claim)));
}

void subrequests_reach_their_container(Trial& trial) {
  if (!trial.context.cluster().spec().features.enabled(fakes::Gate::DRAPrioritizedList))
    skip("it needs the feature gate DRAPrioritizedList");
  const Json request = trial.claims.with_one_subrequest();
  const Claim claim = trial.claims.hold("choice", Json::map({{"requests", Json::list({request})}}));
  demand_requests_of_allocation(claim, demand(trial.calls.prepare(claim)));
}

void prepare_can_be_repeated(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  const Devices first = given(trial.calls.prepare(claim));
  const cdi::Container before = given(trial.calls.inject(first));
  const Devices second = demand(trial.calls.prepare(claim), "the second time");
  if (second != first)
    fail(fmt::format("the second reply has {}, but the first had {}", describe(second), describe(first)));

  const cdi::Container after = demand(trial.calls.inject(second), "after the second call");
  if (after.env != before.env || after.mounts != before.mounts || after.device_nodes != before.device_nodes)
    fail("the second call changed the variables, mounts or device nodes that a container gets");
}

void unprepare_can_be_repeated(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  given(trial.calls.prepare(claim));
  given(trial.calls.unprepare(claim));
  demand(trial.calls.unprepare(claim), "the second time");
}

void unprepares_unknown_claim(Trial& trial) { demand(trial.calls.unprepare(trial.claims.hold("never-prepared"))); }

void unprepares_deleted_claim(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  given(trial.calls.prepare(claim));
  trial.claims.release(claim);
  demand(trial.calls.unprepare(claim));
}

void prepares_a_claim_anew(Trial& trial) {
  const Claim claim = trial.claims.hold("first");
  given(trial.calls.inject(given(trial.calls.prepare(claim))));
  given(trial.calls.unprepare(claim));
  const std::string when = "once it had been unprepared";
  demand(trial.calls.inject(demand(trial.calls.prepare(claim), when)), when);
}

// The first claim may bring a checkpoint into being, and a backup of that may name the second.
void leaves_nothing_behind(Trial& trial) {
  const fakes::host::Disk& disk = trial.driver.machine().host().disk();
  const Claim first = trial.claims.hold("first");
  given(trial.calls.prepare(first));
  given(trial.calls.unprepare(first));
  trial.claims.release(first);
  const std::set<std::string> before = traces_on(disk);
  const Claim next = trial.claims.hold_successor(first);
  given(trial.calls.prepare(next));
  given(trial.calls.unprepare(next));

  const auto leftovers = [&] {
    std::vector<std::string> found;
    for (const std::string& path : traces_on(disk)) {
      const std::string text = disk.type(path) == FileType::Regular ? disk.read(path).value_or("") : "";
      // A database keeps deleted rows in its free pages.
      const bool remembers = text.find('\0') == std::string::npos && contains(text, first.uid());
      if (!before.contains(path) || contains(path, first.uid()) || remembers) found.push_back(path);
    }
    return found;
  };
  if (!trial.context.until([&] { return leftovers().empty(); }, kTidyingTime))
    fail("unprepared claims have left their traces in " + explain::listed(leftovers()));
}

constexpr std::array kPrepareChecks = {
    Check{"cdi-ids-resolve", "Each CDI ID in a reply is defined by one valid spec on the node.",
          "The runtime passes over an invalid spec in silence, and refuses the container.",
          "Write the spec before you reply, into a hostPath mount of /var/run/cdi, with a cdiVersion that has all the "
          "fields that you use.",
          cdi_ids_resolve},
    Check{"reply-names-the-devices", "A reply names each device by the pool and name of its allocation.",
          "The kubelet matches health reports and the pod resources API by them.",
          "Copy both from the claim's allocation result.", reply_names_the_devices},
    Check{"requests-stay-apart", "Each device of a claim is returned for its own request alone.",
          "A container that names one request would get the devices of another, or none.",
          "Return one device for each allocation result, with that result's request.", requests_stay_apart},
    Check{"subrequests-reach-their-container", "A device from firstAvailable is returned for the main request.",
          "The allocation says request/subrequest, but a container names only the request.",
          "Cut the request's name at the slash.", subrequests_reach_their_container},
    Check{"prepare-can-be-repeated", "Preparing a claim again gives the same reply and the same edits.",
          "A kubelet asks again after its own restart, and after a reply was lost.",
          "Recognise a prepared claim by its UID, and answer as you did before.", prepare_can_be_repeated},
    Check{"unprepare-can-be-repeated", "Unpreparing a claim again succeeds.",
          "A kubelet asks until it hears of success, and the pod is Terminating until then.",
          "Count whatever is already undone as success.", unprepare_can_be_repeated},
    Check{"unprepares-unknown-claim", "Unpreparing a claim that was never prepared succeeds.",
          "A kubelet also unprepares claims whose preparation failed or never arrived.",
          "Reply with an entry without an error for a UID that you do not know.", unprepares_unknown_claim},
    Check{"unprepares-deleted-claim", "Unpreparing needs no ResourceClaim in the API server.",
          "After a forced delete, the claim is gone before the kubelet calls.",
          "Keep what you need for unpreparing on the node, by the claim's UID.", unprepares_deleted_claim},
    Check{"prepares-a-claim-anew", "A claim that was unprepared can be prepared again.",
          "One claim may serve one pod after another.", "Forget a claim entirely when you unprepare it.",
          prepares_a_claim_anew},
    Check{"leaves-nothing-behind", "An unprepared claim leaves no file, and no entry in a checkpoint.",
          "Leftovers grow with every pod, and the runtime reads every CDI spec.",
          "Remove the claim's spec, its directories and its checkpoint entry when you unprepare it.",
          leaves_nothing_behind},
};

}  // namespace

std::span<const Check> prepare_checks() { return kPrepareChecks; }

}  // namespace fauxlet::sim::check
