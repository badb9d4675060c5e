#include "fakes/scheduler/allocator/pools.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

using Pool = std::vector<const Slice*>;

bool offers_anything(const Slice& slice, const kube::Node& node) {
  if (!slice.object.spec()["perDeviceNodeSelection"].boolean()) return reaches(slice.object.spec(), node);
  return std::ranges::any_of(slice.devices, [&](const Device& device) { return reaches(device.spec(), node); });
}

std::vector<Pool> newest_pools(const std::vector<const Slice*>& slices, const kube::Node& node) {
  std::map<std::pair<std::string_view, std::string_view>, Pool> by_name;
  for (const Slice* slice : slices) {
    if (!offers_anything(*slice, node)) continue;
    Pool& pool = by_name[{slice->object.driver(), slice->object.pool()}];
    const std::int64_t generation = slice->object.pool_generation();
    if (!pool.empty() && generation > pool.front()->object.pool_generation()) pool.clear();
    if (pool.empty() || generation == pool.front()->object.pool_generation()) pool.push_back(slice);
  }

  std::vector<Pool> pools;
  for (auto& [name, pool] : by_name) {
    std::ranges::sort(pool, {},
                      [](const Slice* slice) { return std::tie(slice->has_binding_conditions, slice->object.name()); });
    pools.push_back(std::move(pool));
  }
  std::ranges::stable_partition(pools, [](const Pool& pool) { return !pool.back()->has_binding_conditions; });
  return pools;
}

/// The slices of the pool's generation on all nodes; none if a newer generation has begun.
Pool whole_pool(const Slice& one) {
  Pool whole;
  for (const Slice* slice : *one.pool) {
    if (slice->object.pool_generation() > one.object.pool_generation()) return {};
    if (slice->object.pool_generation() == one.object.pool_generation()) whole.push_back(slice);
  }
  return whole;
}

/// Empty for a valid pool. Only `in_reach` is searched for repeated names.
std::string fault_of(const Pool& in_reach, const Pool& whole) {
  std::set<std::string_view> names;
  for (const Slice* slice : in_reach) {
    for (const Device& device : slice->devices) {
      if (!names.insert(device.id().device).second) return "duplicate device name " + device.id().device;
    }
  }
  for (const Slice* slice : whole) {
    if (!slice->counter_fault.empty()) return slice->counter_fault;
  }
  return "";
}

}  // namespace

NodeDevices gather_devices(const std::vector<const Slice*>& slices, const kube::Node& node, int minor_version) {
  NodeDevices gathered{.takes_whole_pools = releases::kAllocatesFromWholePools.in(minor_version)};
  for (const Pool& pool : newest_pools(slices, node)) {
    const kube::ResourceSlice& first = pool.front()->object;
    Pool whole;
    if (gathered.takes_whole_pools) {
      whole = std::ssize(pool) == first.pool_slice_count() ? pool : whole_pool(*pool.front());
      if (whole.empty()) continue;
    }
    if (std::ssize(whole.empty() ? pool : whole) != first.pool_slice_count()) {
      gathered.incomplete_pool = first.driver() + "/" + first.pool();
      if (gathered.takes_whole_pools) continue;
    }
    if (std::string fault = fault_of(pool, whole); !fault.empty()) {
      gathered.invalid_pool = InvalidPool{first.driver(), first.pool(), std::move(fault)};
      continue;
    }
    for (const Slice* slice : pool) {
      for (const Device& device : slice->devices) {
        if (reaches(device.location(), node)) gathered.devices.push_back(&device);
      }
    }
  }
  return gathered;
}

}  // namespace fauxlet::fakes::scheduler
