#include "fakes/scheduler/allocator/capacity.hpp"

#include <algorithm>

#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

using kube::Quantity;

std::optional<Quantity> round_into_range(Quantity amount, const Json& range) {
  const Quantity min = Quantity::of(range["min"]);
  const Quantity::Nanos step = Quantity::of(range["step"]).nanos();
  if (amount < min) {
    amount = min;
  } else if (step > 0) {
    const Quantity::Nanos steps = ((amount - min).nanos() + step - 1) / step;
    // Kubernetes spells a stepped amount in binary units, whatever the request used.
    amount = Quantity::from_nanos(min.nanos() + steps * step, Quantity::Format::Binary);
  }
  if (range.has("max") && amount > Quantity::of(range["max"])) return std::nullopt;
  return amount;
}

std::optional<Quantity> round_to_valid_value(Quantity amount, const Json& ascending) {
  for (const Json& value : ascending.items()) {
    const Quantity valid = Quantity::of(value);
    if (amount <= valid) return valid;
  }
  return std::nullopt;
}

std::optional<Quantity> amount_to_consume(const Json& capacity, const Json& requested) {
  const Json& policy = capacity["requestPolicy"];
  if (requested.is_null()) return Quantity::of(policy.has("default") ? policy["default"] : capacity["value"]);
  const Quantity amount = Quantity::of(requested);
  if (policy.has("validRange")) return round_into_range(amount, policy["validRange"]);
  if (!policy["validValues"].empty()) return round_to_valid_value(amount, policy["validValues"]);
  return amount;
}

}  // namespace

std::optional<kube::ResourceList> capacity_to_consume(const Json& capacity, const Json& requests) {
  const auto offered = [&](const Json::Member& request) { return capacity.has(request.key); };
  if (!std::ranges::all_of(requests.members(), offered)) return std::nullopt;

  kube::ResourceList consumed;
  for (const auto& [name, offer] : capacity.members()) {
    const std::optional<Quantity> amount = amount_to_consume(offer, requests[name]);
    if (!amount || *amount > Quantity::of(offer["value"])) return std::nullopt;
    consumed.emplace(name, *amount);
  }
  return consumed;
}

}  // namespace fauxlet::fakes::scheduler
