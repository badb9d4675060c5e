#include <fmt/format.h>

#include <set>

#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using kube::Quantity;

void check_valid_values(const Part& values, const Quantity& fallback, const Quantity& capacity) {
  std::set<std::int64_t> seen;
  bool has_fallback = false;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Part value = values.item(index);
    const Quantity amount = Quantity::of(value.json());
    if (index > 0 && Quantity::of(values.json().item(index - 1)) > amount)
      value.invalid("values must be sorted in ascending order");
    if (amount > capacity) value.invalid("option is larger than capacity value: " + capacity.str());
    if (!seen.insert(amount.value()).second) value.duplicate(std::to_string(amount.value()));
    has_fallback |= amount == fallback;
  }
  values.at_most_items(10);
  if (!has_fallback) values.invalid(fallback.str(), "default value is not valid according to the requestPolicy");
}

void check_on_step(const Part& step, const Quantity& value, const Quantity& least) {
  const Quantity::Nanos distance = Quantity::Nanos{value.value()} - least.value();
  if (distance % Quantity::of(step.json()).value() == 0) return;
  step.invalid(value.str(),
               fmt::format("value is not a multiple of a given step ({}) from ({})", step.str(), least.str()));
}

void check_valid_range(const Part& range, const Quantity& fallback, const Quantity& capacity) {
  const Part min = range["min"];
  if (!min.require("required when validRange is defined")) return;
  const Quantity least = Quantity::of(min.json());
  if (least > capacity) min.invalid("min is larger than capacity value: " + capacity.str());
  if (fallback < least) min.invalid(fallback.str(), "default is less than min: " + least.str());

  const Part max = range["max"];
  const Quantity most = Quantity::of(max.json());
  if (max.present()) {
    if (least > most) max.invalid(least.str(), "min is larger than max: " + most.str());
    if (most > capacity) max.invalid("max is larger than capacity value: " + capacity.str());
    if (fallback > most) max.invalid(fallback.str(), "default is more than max: " + most.str());
  }

  const Part step = range["step"];
  if (!step.present()) return;
  if (Quantity::of(step.json()).is_zero()) return step.invalid("must not be zero");
  if (const Quantity next = least + Quantity::of(step.json()); next > capacity) {
    step.invalid(fmt::format("one step {} is larger than capacity value: {}", next.str(), capacity.str()));
  }
  check_on_step(step, fallback, least);
  if (max.present()) check_on_step(step, most, least);
}

}  // namespace

void check_request_policy(const Part& policy, const Json& capacity) {
  const bool has_values = !policy["validValues"].empty();
  if (has_values && policy.has("validRange")) {
    return policy.forbidden(
        R"(exactly one policy can be specified, cannot specify "validValues" and "validRange" at the same time)");
  }
  const std::string_view kind = has_values ? "validValues" : "validRange";
  if (!policy.has(kind) || !policy["default"].require(fmt::format("required when {} is defined", kind))) return;
  const auto check = has_values ? check_valid_values : check_valid_range;
  check(policy[kind], Quantity::of(policy.json()["default"]), Quantity::of(capacity));
}

}  // namespace fauxlet::fakes::apiserver
