#include "fakes/scheduler/allocator/picks.hpp"

#include <algorithm>
#include <span>

#include "fakes/scheduler/allocator/attribute_values.hpp"
#include "fakes/scheduler/allocator/capacity.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

bool occupied_by(std::span<const Pick> picks, const Device& device) {
  return std::ranges::any_of(picks,
                             [&](const Pick& pick) { return pick.device == &device && !pick.option->admin_access; });
}

}  // namespace

bool Picks::includes(const Device& device) const {
  return std::ranges::find(picks_, &device, &Pick::device) != picks_.end();
}

std::int64_t Picks::count_for_claim(std::size_t claim) const {
  return std::ranges::count(picks_, claim, [](const Pick& pick) { return pick.option->claim; });
}

bool Picks::bars(const Option& option, const Device& device) const {
  if (!option.admin_access && device.taken()) return true;
  return !device.shareable() && std::ranges::any_of(picks_, [&](const Pick& pick) {
    return pick.device == &device && (!option.admin_access || pick.option->claim == option.claim);
  });
}

std::optional<kube::ResourceList> Picks::capacity_for(const Option& option, const Device& device) const {
  if (!device.shareable() && option.capacity_requests.empty()) return kube::ResourceList();
  const Json& capacity = device.spec()["capacity"];
  std::optional<kube::ResourceList> wanted = capacity_to_consume(capacity, option.capacity_requests);
  if (!wanted) return std::nullopt;
  if (!device.shareable()) return kube::ResourceList();
  if (option.admin_access) return wanted;

  kube::ResourceList consumed = device.holding().consumed;
  for (const Pick& pick : picks_) {
    if (pick.device != &device || pick.option->admin_access) continue;
    for (const auto& [name, amount] : pick.consumed) consumed[name] += amount;
  }
  for (const auto& [name, amount] : *wanted) {
    if (consumed[name] + amount > kube::Quantity::of(capacity[name]["value"])) return std::nullopt;
  }
  return wanted;
}

bool Picks::counters_cover(const Option& option, const Device& device) const {
  // A shareable device draws its counters once, for all of its shares.
  if (device.counters().empty() || option.admin_access || device.holding().in_use() || occupied_by(picks_, device)) {
    return true;
  }
  return std::ranges::all_of(device.counters(),
                             [&](const CounterUse& use) { return use.amount <= left_of(*use.counter); });
}

bool Picks::draws_counters(std::size_t index) const {
  const Pick& pick = picks_[index];
  return !pick.option->admin_access && !pick.device->holding().in_use() &&
         !occupied_by(std::span(picks_).first(index), *pick.device);
}

kube::Quantity Picks::left_of(const Counter& counter) const {
  const auto [entry, added] = left_by_others_.try_emplace(&counter);
  if (added) entry->second = counter.left();
  kube::Quantity left = entry->second;
  for (std::size_t index = 0; index < picks_.size(); ++index) {
    const std::vector<CounterUse>& uses = picks_[index].device->counters();
    const auto use = std::ranges::find(uses, &counter, &CounterUse::counter);
    if (use != uses.end() && draws_counters(index)) left -= use->amount;
  }
  return left;
}

/// Devices match if one value is common to them all, and are distinct if no two have a value in common.
bool Picks::constraints_allow(const Option& option, const Device& device) const {
  for (const std::size_t index : option.constraints) {
    const Constraint& constraint = demand_.constraints[index];
    const AttributeValues own = AttributeValues::of(device.attribute(constraint.attribute));
    const auto suits_the_picks = [&](const Json& value) {
      return std::ranges::all_of(picks_, [&](const Pick& pick) {
        return !std::ranges::binary_search(pick.option->constraints, index) ||
               AttributeValues::of(pick.device->attribute(constraint.attribute)).has(own.type, value) !=
                   constraint.distinct;
      });
    };
    if (own.values.empty()) return false;
    if (!(constraint.distinct ? std::ranges::all_of(own.values, suits_the_picks)
                              : std::ranges::any_of(own.values, suits_the_picks))) {
      return false;
    }
  }
  return true;
}

}  // namespace fauxlet::fakes::scheduler
