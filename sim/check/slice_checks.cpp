#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::check {
namespace {

/// By name, the slices of each pool's newest generation.
using Pools = std::map<std::string, std::vector<kube::ResourceSlice>>;

Pools newest_pools(const std::vector<kube::ResourceSlice>& slices) {
  Pools pools;
  for (const kube::ResourceSlice& slice : slices) {
    std::vector<kube::ResourceSlice>& pool = pools[slice.pool()];
    if (!pool.empty() && pool.front().pool_generation() < slice.pool_generation()) pool.clear();
    if (pool.empty() || pool.front().pool_generation() == slice.pool_generation()) pool.push_back(slice);
  }
  return pools;
}

/// Those that the node's pods can use.
Pools pools_for_node(const Driver& driver) {
  std::vector<kube::ResourceSlice> slices = driver.installation().slices_of(driver.node());
  std::ranges::move(driver.installation().slices_of(""), std::back_inserter(slices));
  return newest_pools(slices);
}

Result<> completeness(const Pools& pools) {
  for (const auto& [name, slices] : pools) {
    for (const kube::ResourceSlice& slice : slices) {
      if (slice.pool_slice_count() == std::ssize(slices)) continue;
      return Error{fmt::format("pool {} has {} of generation {}, but {} says that there are {}", name,
                               explain::counted(slices.size(), "slice"), slice.pool_generation(), slice.name(),
                               slice.pool_slice_count())};
    }
  }
  return {};
}

Result<> await_complete_pools(Trial& trial) {
  trial.context.until([&] { return completeness(pools_for_node(trial.driver)).ok(); });
  return completeness(pools_for_node(trial.driver));
}

void pools_are_complete(Trial& trial) { demand(await_complete_pools(trial)); }

void device_names_are_unique(Trial& trial) {
  given(await_complete_pools(trial));
  for (const auto& [pool, slices] : pools_for_node(trial.driver)) {
    std::map<std::string, std::string> slice_of;
    for (const kube::ResourceSlice& slice : slices) {
      for (const Json& device : slice.devices()) {
        const auto [first, is_new] = slice_of.emplace(device["name"].str(), slice.name());
        if (!is_new)
          fail(fmt::format("pool {} has the device {} in both {} and {}", pool, first->first, first->second,
                           slice.name()));
      }
    }
  }
}

std::vector<kube::ResourceSlice> own_slices(const Driver& driver) {
  std::vector<kube::ResourceSlice> slices = driver.installation().slices_of(driver.node());
  if (slices.empty()) skip("the driver's slices belong to no single node");
  return slices;
}

void pools_stay_on_one_node(Trial& trial) {
  const Installation& installation = trial.driver.installation();
  const std::vector<kube::ResourceSlice> own = own_slices(trial.driver);
  std::set<std::string> others = installation.nodes_like(trial.driver.node());
  others.erase(trial.driver.node());
  const auto has_slices = [&](const std::string& node) { return !installation.slices_of(node).empty(); };
  if (others.empty() || !trial.context.until([&] { return std::ranges::any_of(others, has_slices); }))
    skip("it needs devices on two nodes");

  for (const kube::ResourceSlice& slice : installation.slices()) {
    if (!others.contains(slice.node_name())) continue;
    if (std::ranges::find(own, slice.pool(), &kube::ResourceSlice::pool) == own.end()) continue;
    fail(fmt::format("{} and {} both publish a pool {}", trial.driver.node(), slice.node_name(), slice.pool()));
  }
}

void slices_have_an_owner(Trial& trial) {
  for (const kube::ResourceSlice& slice : own_slices(trial.driver)) {
    if (slice.owners().empty())
      fail(fmt::format("the slice {} of node {} has no owner", slice.name(), slice.node_name()));
  }
}

bool publishes(const Pools& pools, const plugin::DeviceHealth& device) {
  const auto pool = pools.find(device.pool_name);
  return pool != pools.end() && std::ranges::any_of(pool->second, [&](const kube::ResourceSlice& slice) {
           return !slice.spec()["devices"].item_with("name", device.device_name).is_null();
         });
}

void health_names_published_devices(Trial& trial) {
  const std::string_view service =
      trial.driver.offers(plugin::kDraHealthServiceV1) ? plugin::kDraHealthServiceV1 : plugin::kDraHealthService;
  if (!trial.driver.offers(service)) skip("the driver does not report health");
  given(await_complete_pools(trial));
  std::vector<plugin::DeviceHealth> report;
  std::optional<plugin::RpcResult<>> end;
  const Subscription stream = trial.driver.dial().dra_health(service).node_watch_resources(
      {[&report](std::vector<plugin::DeviceHealth> devices) { report = std::move(devices); },
       [&end](const plugin::RpcResult<>& status) { end = status; }});
  trial.context.until([&] { return !report.empty() || end; });
  if (end && !*end && end->error().code == plugin::RpcCode::Unimplemented)
    skip("the driver says that it has no health to report");
  if (report.empty()) {
    const std::string how = !end   ? trial.context.in_time()
                            : *end ? "before the stream ended"
                                   : "before " + end->error().str();
    fail("GetInfo lists the health service, but it told of no device " + how);
  }
  const Pools pools = pools_for_node(trial.driver);
  for (const plugin::DeviceHealth& device : report) {
    if (publishes(pools, device)) continue;
    fail(fmt::format("the health report has pool {} and device {}, which no slice for {} has", quote(device.pool_name),
                     quote(device.device_name), trial.driver.node()));
  }
}

constexpr std::array kSliceChecks = {
    Check{"pools-are-complete", "Each pool has as many slices as they say.",
          "The scheduler takes any other pool for one that is still being written, and requests for all devices fail.",
          "Give every slice of a pool the same generation, and their number as resourceSliceCount.",
          pools_are_complete},
    Check{"device-names-are-unique", "No two slices of a pool have a device of the same name.",
          "The API server checks each slice alone, and the scheduler then rejects the whole pool.",
          "Number devices through the pool, not within each slice.", device_names_are_unique},
    Check{"pools-stay-on-one-node", "No two nodes publish a pool of the same name.",
          "A device is known by driver, pool and name, so one node's allocation would take the other's device too.",
          "Put the node's name into the pool's.", pools_stay_on_one_node},
    Check{"slices-have-an-owner", "A node's slices have an owner.",
          "When a node is removed, neither its driver nor its kubelet is there to delete them.",
          "Give each slice an owner reference to its Node.", slices_have_an_owner},
    Check{"health-names-published-devices", "A driver that lists the health service reports on devices of its slices.",
          "The kubelet matches reports by pool and name, and otherwise shows each pod's devices as Unknown.",
          "Send a report as soon as the stream opens, with the names that you publish.",
          health_names_published_devices},
};

}  // namespace

std::span<const Check> slice_checks() { return kSliceChecks; }

}  // namespace fauxlet::sim::check
