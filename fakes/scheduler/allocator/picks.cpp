#include "fakes/scheduler/allocator/picks.hpp"

#include <algorithm>
#include <span>

#include "fakes/scheduler/allocator/capacity.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

bool occupied_by(std::span<const Pick> picks, const Device& device) {
  return std::ranges::any_of(picks,
                             [&](const Pick& pick) { return pick.device == &device && !pick.option->admin_access; });
}

void draw_counters(std::vector<kube::Quantity>& left, const Device& device) {
  for (const CounterUse& use : device.counters()) left[use.counter] -= use.amount;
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
  std::vector<kube::Quantity> left = counters_left_by_others(device.slice());
  for (std::size_t index = 0; index < picks_.size(); ++index) {
    const Device& picked = *picks_[index].device;
    if (&picked.slice() == &device.slice() && draws_counters(index)) draw_counters(left, picked);
  }
  draw_counters(left, device);
  return std::ranges::all_of(device.counters(), [&](const CounterUse& use) { return left[use.counter].nanos() >= 0; });
}

bool Picks::draws_counters(std::size_t index) const {
  const Pick& pick = picks_[index];
  return !pick.option->admin_access && !pick.device->holding().in_use() &&
         !occupied_by(std::span(picks_).first(index), *pick.device);
}

const std::vector<kube::Quantity>& Picks::counters_left_by_others(const Slice& slice) const {
  const auto [entry, added] = counters_left_.try_emplace(&slice);
  std::vector<kube::Quantity>& left = entry->second;
  if (!added) return left;
  for (const Counter& counter : slice.counters) left.push_back(counter.total);
  for (const Device& device : slice.devices) {
    if (device.holding().in_use()) draw_counters(left, device);
  }
  return left;
}

bool Picks::constraints_allow(const Option& option, const Device& device) const {
  for (const std::size_t index : option.constraints) {
    const Constraint& constraint = demand_.constraints[index];
    const Json& value = device.attribute(constraint.attribute);
    if (value.is_null()) return false;
    for (const Pick& pick : picks_) {
      if (!std::ranges::binary_search(pick.option->constraints, index)) continue;
      if ((pick.device->attribute(constraint.attribute) == value) == constraint.distinct) return false;
    }
  }
  return true;
}

}  // namespace fauxlet::fakes::scheduler
