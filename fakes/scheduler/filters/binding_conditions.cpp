#include "fakes/scheduler/filters/binding_conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

Json conditions_reported_for(const kube::ResourceClaim& claim, const Json& result) {
  for (const Json& status : claim.status()["devices"].items()) {
    const bool same_share = !status.has("shareID") || status["shareID"] == result["shareID"];
    if (same_share && kube::DeviceId::of(status) == kube::DeviceId::of(result)) return status["conditions"];
  }
  return {};
}

}  // namespace

bool has_binding_conditions(const Json& allocation) {
  return std::ranges::any_of(allocation["devices"]["results"].items(),
                             [](const Json& result) { return !result["bindingConditions"].empty(); });
}

Result<bool> ready_for_binding(const kube::ResourceClaim& claim, Time now) {
  bool ready = true;
  for (const Json& result : claim.allocation()["devices"]["results"].items()) {
    if (result["bindingConditions"].empty()) continue;
    const Json reported = conditions_reported_for(claim, result);
    for (const Json& type : result["bindingFailureConditions"].items()) {
      const Json& failure = reported.item_with("type", type.str());
      if (failure["status"] != "True") continue;
      return Error{fmt::format("claim {} binding failed: reason={}, message={}", claim.name(), failure["reason"].str(),
                               quote(failure["message"].str()))};
    }
    for (const Json& type : result["bindingConditions"].items()) {
      ready &= reported.item_with("type", type.str())["status"] == "True";
    }
  }
  if (ready) return true;
  const std::optional<Time> deadline = binding_deadline(claim);
  if (deadline && now >= *deadline) return Error{fmt::format("claim {} binding timeout", claim.name())};
  return false;
}

std::optional<Time> binding_deadline(const kube::ResourceClaim& claim) {
  const std::optional<Time> allocated = parse_time(claim.allocation()["allocationTimestamp"].str());
  if (!allocated) return std::nullopt;
  return std::min(*allocated, Time::max() - kBindingTimeout) + kBindingTimeout;
}

}  // namespace fauxlet::fakes::scheduler
