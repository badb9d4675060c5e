#include "fakes/scheduler/allocator/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fauxlet::fakes::scheduler {

namespace {

/// By generation and counter set.
using CounterHomes = std::map<std::pair<std::int64_t, std::string_view>, Slice*>;

Slice* home_of_set(Slice& slice, const std::string& set, const CounterHomes& homes) {
  if (!slice.object.spec()["sharedCounters"].item_with("name", set).is_null()) return &slice;
  const auto found = homes.find({slice.object.pool_generation(), set});
  return found == homes.end() ? nullptr : found->second;
}

void link_device(Device& device, Slice& slice, const CounterHomes& homes) {
  std::vector<CounterUse> uses;
  for (const Json& consumption : device.spec()["consumesCounters"].items()) {
    const std::string& set = consumption["counterSet"].str();
    Slice* const home = home_of_set(slice, set, homes);
    if (home == nullptr) {
      slice.counter_fault = fmt::format("counter set {} not found", set);
      continue;
    }
    for (const Json::Member& drawn : consumption["counters"].members()) {
      const auto counter = std::ranges::find_if(
          home->counters, [&](const Counter& each) { return each.set == set && each.name == drawn.key; });
      if (counter == home->counters.end()) {
        slice.counter_fault = fmt::format("counter {} not found in counter set {}", drawn.key, set);
        continue;
      }
      const kube::Quantity amount = kube::Quantity::of(drawn.value["value"]);
      counter->users.push_back({&device, amount});
      uses.push_back({&*counter, amount});
    }
  }
  device.set_counters(std::move(uses));
}

}  // namespace

void link_counters(std::span<Slice* const> pool) {
  CounterHomes homes;
  for (Slice* slice : pool) {
    slice->counter_fault.clear();
    for (Counter& counter : slice->counters) counter.users.clear();
    for (const Json& set : slice->object.spec()["sharedCounters"].items()) {
      if (!homes.try_emplace({slice->object.pool_generation(), set["name"].str()}, slice).second)
        slice->counter_fault = "duplicate counter set name " + set["name"].str();
    }
  }
  for (Slice* slice : pool) {
    if (!slice->draws_counters) continue;
    for (Device& device : slice->devices) link_device(device, *slice, homes);
  }
}

}  // namespace fauxlet::fakes::scheduler
