#include "fakes/apiserver/kinds/dra/checks.hpp"

#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

std::size_t count_counters(const Json& sets) {
  std::size_t count = 0;
  for (const Json& set : sets.items()) count += set["counters"].size();
  return count;
}

void check_counters(const Part& counters) {
  counters.require();
  for (const auto& counter : counters.json().members())
    counters.entry(counter.key).must_be(formats::dns_label, counter.key);
}

void check_consumption_within_slice(const Part& consumption, const Json& shared_sets) {
  const Part name = consumption["counterSet"];
  const Part counters = consumption["counters"];
  const Json& set = shared_sets.item_with("name", name.str());
  if (set.is_null()) return name.invalid("must reference a counterSet defined in the ResourceSlice sharedCounters");
  for (const auto& counter : counters.json().members()) {
    if (!set["counters"].has(counter.key))
      counters.invalid(counter.key, "must reference a counter defined in the ResourceSlice sharedCounters");
  }
}

void check_totals_within_slice(const Part& spec) {
  std::size_t consumed = 0;
  for (const Json& device : spec.json()["devices"].items()) consumed += count_counters(device["consumesCounters"]);
  if (consumed > 1024)
    spec["devices"].invalid(consumed, "the total number of counters in devices must not exceed 1024");
  if (const std::size_t count = count_counters(spec.json()["sharedCounters"]); count > 32)
    spec["sharedCounters"].invalid(count, "the total number of shared counters must not exceed 32");
}

}  // namespace

void check_consumed_counters(const Part& device, const Json& slice_spec, const Features& features) {
  const bool within_slice = releases::kCountersStayWithinSlice.in(features);
  const Part consumptions = device["consumesCounters"];
  for (const Part consumption : consumptions.items()) {
    const bool named = consumption["counterSet"].require();
    check_counters(consumption["counters"]);
    if (within_slice) {
      check_consumption_within_slice(consumption, slice_spec["sharedCounters"]);
    } else {
      if (named) consumption["counterSet"].must_be(formats::dns_label);
      consumption["counters"].at_most_items(32);
    }
  }
  consumptions.unique("counterSet");
  if (!within_slice) return consumptions.at_most_items(2);
  if (const std::size_t count = count_counters(consumptions.json()); count > 32)
    device.invalid(count, "the total number of counters must not exceed 32");
}

void check_shared_counters(const Part& spec, const Features& features) {
  const Part sets = spec["sharedCounters"];
  if (releases::kCountersStayWithinSlice.in(features)) {
    check_totals_within_slice(spec);
  } else {
    if (!sets.empty() && !spec["devices"].empty())
      spec.invalid("", "only one of `sharedCounters` or `devices` is allowed");
    sets.at_most_items(8);
    for (const Part set : sets.items()) set["counters"].at_most_items(32);
  }
  for (const Part set : sets.items()) {
    set["name"].require(formats::dns_label);
    check_counters(set["counters"]);
  }
  sets.unique("name");
}

}  // namespace fauxlet::fakes::apiserver
