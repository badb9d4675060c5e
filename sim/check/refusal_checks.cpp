#include <fmt/format.h>

#include <array>

#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr std::string_view kStrangeUid = "0badc1a1-0000-4000-8000-000000000000";

void demand_refusal(const Answer<Devices>& answer, std::string_view what) {
  if (answer) fail(fmt::format("the driver reported success for {}", what));
  if (!answer.error().answered) fail(answer.error().message);
}

void refuses_missing_claim(Trial& trial) {
  const plugin::ClaimRef missing{"default", "missing", std::string(kStrangeUid)};
  demand_refusal(trial.calls.prepare(missing), "a claim that does not exist");
  // Kubernetes's client takes "not found" as a reason to try other API versions.
  demand(trial.calls.prepare(trial.claims.hold("present")), "after the missing claim");
}

void refuses_replaced_claim(Trial& trial) {
  plugin::ClaimRef predecessor = trial.claims.hold("replaced");
  predecessor.uid = kStrangeUid;
  demand_refusal(trial.calls.prepare(predecessor), "a UID that the claim of that name does not have");
}

void refuses_unallocated_claim(Trial& trial) {
  demand_refusal(trial.calls.prepare(trial.claims.create("unallocated", trial.claims.plain())),
                 "a claim that is not allocated");
}

Json with_strange_config(Json devices, const std::string& driver) {
  devices.edit("config").push(Claims::config(driver, Claims::strange_parameters()));
  return devices;
}

void survives_bad_config(Trial& trial) {
  const Claim odd = trial.claims.hold("odd", with_strange_config(trial.claims.plain(), trial.driver.name()));
  const Answer<Devices> answer = trial.calls.prepare(odd);
  if (!answer && !answer.error().answered) fail(answer.error().message);
  const std::string when = "after the bad config";
  demand(trial.calls.unprepare(odd), when);
  trial.claims.release(odd);
  demand(trial.calls.prepare(trial.claims.hold_successor(odd)), when);
}

void ignores_config_of_others(Trial& trial) {
  demand(
      trial.calls.prepare(trial.claims.hold("mixed", with_strange_config(trial.claims.plain(), Claims::kOtherDriver))));
}

void ignores_devices_of_others(Trial& trial) {
  const Json requests = Json::list({Claims::request("theirs", trial.claims.one_device_of_other_driver()),
                                    Claims::request("ours", trial.claims.one_device())});
  const Claim claim = trial.claims.hold("mixed", Json::map({{"requests", requests}}));
  const kube::AllocatedDevice theirs = claim.devices().front();
  for (const plugin::Device& device : demand(trial.calls.prepare(claim))) {
    if (device.pool_name == theirs.pool() && device.device_name == theirs.device())
      fail(fmt::format("the reply has {}, a device of {}", describe({device}), theirs.driver()));
  }
}

constexpr std::array kRefusalChecks = {
    Check{"refuses-missing-claim", "Preparing a claim that does not exist fails.",
          "A claim can be deleted while the call is on its way, and success would start a pod without its device.",
          "Return the API server's error.", refuses_missing_claim},
    Check{"refuses-replaced-claim", "Preparing fails if the claim of that name has another UID.",
          "The pod would get devices that were allocated to somebody else.",
          "Compare the UID in the call with that of the claim that you fetched.", refuses_replaced_claim},
    Check{"refuses-unallocated-claim", "Preparing a claim that is not allocated fails.",
          "A claim can lose its allocation while the call is on its way.",
          "Return an error if status.allocation is missing.", refuses_unallocated_claim},
    Check{"survives-bad-config", "Opaque parameters that make no sense harm no other claim.",
          "Any user can write them, and the API server does not look inside.",
          "Validate them before you touch the device, and fail only that claim.", survives_bad_config},
    Check{"ignores-config-of-others", "Opaque parameters for another driver are passed over.",
          "A claim carries the parameters of every driver that might have served it.",
          "Skip each config whose opaque.driver is not yours.", ignores_config_of_others},
    Check{"ignores-devices-of-others", "Another driver's device in the same claim is passed over.",
          "Each driver is handed the whole claim, such as one for a GPU and a NIC.",
          "Skip each allocation result whose driver is not yours.", ignores_devices_of_others},
};

}  // namespace

std::span<const Check> refusal_checks() { return kRefusalChecks; }

}  // namespace fauxlet::sim::check
