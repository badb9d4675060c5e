#include <fmt/format.h>

#include <array>
#include <optional>

#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr int kMostAtOnce = 4;

void answers_whole_batches(Trial& trial) {
  const Batch batch{trial.claims.hold("first"), trial.claims.hold("second")};
  for (const Answer<Devices>& answer : trial.calls.prepare_all({batch})) demand(trial.calls.inject(demand(answer)));
  for (const Answer<>& answer : trial.calls.unprepare_all({batch})) demand(answer);
}

void takes_concurrent_calls(Trial& trial) {
  std::vector<Batch> batches{{trial.claims.hold("claim-1")}};
  for (int number = 2; number <= kMostAtOnce; ++number) {
    const std::optional<Claim> claim = trial.claims.try_hold(fmt::format("claim-{}", number), trial.claims.plain());
    if (!claim) break;
    batches.push_back({*claim});
  }
  // As when two pods share a claim.
  batches.push_back(Batch(batches.front()));
  for (const Answer<Devices>& answer : trial.calls.prepare_all(batches)) demand(trial.calls.inject(demand(answer)));
  for (const Answer<>& answer : trial.calls.unprepare_all(batches)) demand(answer);
}

void claims_are_independent(Trial& trial) {
  const Claim first = trial.claims.hold("first");
  const Claim second = trial.claims.hold("second");
  const Devices lasting = trial.calls.given_cdi_devices(first);
  given(trial.calls.prepare(second));
  demand(trial.calls.inject(lasting), "once claim second was prepared");
  given(trial.calls.unprepare(second));
  demand(trial.calls.inject(lasting), "once claim second was unprepared");
}

void frees_the_device(Trial& trial) {
  const Claim first = trial.claims.hold("first");
  given(trial.calls.inject(given(trial.calls.prepare(first))));
  given(trial.calls.unprepare(first));
  trial.claims.release(first);
  demand(trial.calls.inject(demand(trial.calls.prepare(trial.claims.hold_successor(first)))));
}

void one_claim_per_device(Trial& trial) {
  const Claim first = trial.claims.hold("force-deleted");
  const kube::AllocatedDevice device = first.devices().front();
  if (device.is_share()) skip("the driver's devices allow multiple allocations");
  given(trial.calls.prepare(first));
  trial.claims.release(first);

  const Claim next = trial.claims.hold_successor(first);
  const Answer<Devices> early = trial.calls.prepare(next);
  if (early) {
    fail(fmt::format("{}/{} was prepared for claim {} while it was still prepared for claim {}", device.pool(),
                     device.device(), next.name(), first.name()));
  }
  if (!early.error().answered) fail(early.error().message);
  given(trial.calls.unprepare(first));
  demand(trial.calls.prepare(next), "once the device was free");
}

void admin_access_disturbs_nobody(Trial& trial) {
  if (!trial.context.cluster().spec().features.enabled(fakes::Gate::DRAAdminAccess))
    skip("it needs the feature gate DRAAdminAccess");
  const Claim user = trial.claims.hold("user");
  const Devices devices = trial.calls.given_cdi_devices(user);

  Json privileged = trial.claims.one_device();
  privileged.set("adminAccess", true);
  const Claim monitor =
      trial.claims.hold("monitor", Json::map({{"requests", Json::list({Claims::request("main", privileged)})}}));
  if (monitor.devices().front().id() != user.devices().front().id())
    skip("the scheduler gave admin access to another device than the one in use");
  const Answer<Devices> watching = trial.calls.prepare(monitor);
  if (!watching && watching.error().answered) skip("the driver gives no admin access: " + watching.error().message);
  demand(watching);
  demand(trial.calls.inject(devices), "once claim monitor was prepared");
  demand(trial.calls.unprepare(monitor));
  demand(trial.calls.inject(devices), "once claim monitor was unprepared");
}

constexpr std::array kSharingChecks = {
    Check{"answers-whole-batches", "A call for several claims deals with each.",
          "A kubelet sends all of a pod's claims in one call, and fails the pod if one is left out.",
          "Loop over the claims, and reply with an entry for each UID.", answers_whole_batches},
    Check{"takes-concurrent-calls", "Calls that come at the same time all succeed, even for one claim.",
          "A kubelet starts and stops pods side by side.",
          "Hold one lock around each call, or make your state and files safe without it.", takes_concurrent_calls},
    Check{"claims-are-independent", "Preparing or unpreparing one claim leaves the CDI devices of another.",
          "The runtime looks them up again whenever a container restarts.",
          "Write one spec file for each claim, named after its UID.", claims_are_independent},
    Check{"frees-the-device", "Once a claim is unprepared, the next can have its device.",
          "Otherwise each device serves one pod, and the scheduler keeps sending more.",
          "Release the device when you unprepare its claim.", frees_the_device},
    Check{"one-claim-per-device", "A device that is still prepared for one claim is refused to the next.",
          "When a pod is force-deleted, its device is allocated again while its containers may still run.",
          "Record which claim holds each device, and fail any other, admin access aside, until it is unprepared.",
          one_claim_per_device},
    Check{"admin-access-disturbs-nobody", "A claim with admin access leaves the device to the claim that uses it.",
          "Monitoring pods come and go while workloads run.",
          "Neither set up nor tear down a device for a result with adminAccess.", admin_access_disturbs_nobody},
};

}  // namespace

std::span<const Check> sharing_checks() { return kSharingChecks; }

}  // namespace fauxlet::sim::check
