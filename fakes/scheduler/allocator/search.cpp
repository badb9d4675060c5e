#include "fakes/scheduler/allocator/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "fakes/scheduler/allocator/capacity.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

/// A depth-first search over sets of devices. A request takes devices in ascending order, so no set is tried
/// twice, and a device that is just like one that led nowhere is not tried in its place.
class Search {
 public:
  Search(const Demand& demand, const NodeDevices& offer) : demand_(demand), offer_(offer), picks_(demand) {}

  Result<std::vector<Pick>, SearchFailure> run() {
    if (list_devices_for_all() && check_claim_sizes() && meet_request(0)) return picks_.take();
    if (stop_) return *stop_;
    if (offer_.invalid_pool && !demand_.requests.empty()) {
      return SearchFailure{
          offer_.takes_whole_pools ? SearchFailure::Kind::InvalidPool : SearchFailure::Kind::Faulty,
          fmt::format("pool {} is invalid: {}", offer_.invalid_pool->pool, offer_.invalid_pool->fault)};
    }
    SearchFailure no_fit;
    if (offer_.takes_whole_pools && offer_.incomplete_pool)
      no_fit.message =
          fmt::format("pool {} lacks some of its slices, so its devices do not count", *offer_.incomplete_pool);
    return broken_constraint_.value_or(no_fit);
  }

 private:
  static SearchFailure faulty(std::string message) { return {SearchFailure::Kind::Faulty, std::move(message)}; }

  SearchFailure faulty(const Option& option, std::string_view problem) const {
    const std::string_view own_name = std::string_view(option.name).substr(option.name.find('/') + 1);
    return faulty(fmt::format("claim {}, request {}: {}", demand_.claims[option.claim].key().str(), own_name, problem));
  }

  bool stop(SearchFailure failure) {
    stop_ = std::move(failure);
    return false;
  }

  bool spend_step() { return ++steps_ <= kSearchBudget || stop({.kind = SearchFailure::Kind::OverBudget}); }

  bool selects(const Option& option, const Device& device) {
    const Result<bool> selected = demand_.selects(option, device);
    return selected ? *selected : stop(faulty(selected.error().message));
  }

  bool list_devices_for_all() {
    for (const std::vector<Option>& options : demand_.requests) {
      for (const Option& option : options) {
        if (option.all && !list_devices_for_all(option)) return false;
      }
    }
    return true;
  }

  bool list_devices_for_all(const Option& option) {
    const auto refuse = [&](const std::string& pool, std::string_view state) {
      return stop(
          faulty(option, fmt::format("asks for all devices, but resource pool {} is currently {}", pool, state)));
    };
    if (offer_.incomplete_pool) return refuse(*offer_.incomplete_pool, "being updated");
    if (offer_.invalid_pool) return refuse(offer_.invalid_pool->driver + "/" + offer_.invalid_pool->pool, "invalid");

    std::vector<const Device*>& listed = all_[&option];
    for (const Device* device : offer_.devices) {
      if (selects(option, *device) && is_among_all(option, *device)) listed.push_back(device);
      if (stop_) return false;
    }
    return true;
  }

  bool is_among_all(const Option& option, const Device& device) const {
    if (!demand_.all_includes_full_devices) return picks_.capacity_for(option, device).has_value();
    return capacity_to_consume(device.spec()["capacity"], option.capacity_requests).has_value();
  }

  std::int64_t size_of(const Option& option) const { return option.all ? std::ssize(all_.at(&option)) : option.count; }

  bool check_claim_sizes() {
    std::size_t claim = 0;
    std::int64_t least = 0;
    for (std::size_t index = 0; index < demand_.requests.size(); ++index) {
      std::int64_t smallest = std::numeric_limits<std::int32_t>::max();
      for (const Option& option : demand_.requests[index]) smallest = std::min(smallest, size_of(option));
      if (std::exchange(claim, claim_of(index)) != claim_of(index)) least = 0;
      least += smallest;
      const bool last_of_claim = index + 1 == demand_.requests.size() || claim_of(index + 1) != claim;
      if (last_of_claim && least > kMaxDevicesPerClaim) {
        return stop(faulty(fmt::format("claim {}: number of requested devices {} exceeds the claim limit of {}",
                                       demand_.claims[claim].key().str(), least, kMaxDevicesPerClaim)));
      }
    }
    return true;
  }

  std::size_t claim_of(std::size_t request) const { return demand_.requests[request].front().claim; }

  /// Meets this request and all after it. Like every step of the search, it leaves no pick behind if it fails.
  bool meet_request(std::size_t request) {
    if (request == demand_.requests.size()) return true;
    for (const Option& option : demand_.requests[request]) {
      if (size_of(option) > kMaxDevicesPerClaim - picks_.count_for_claim(option.claim)) continue;
      if (option.all ? take_all(request, option) : take_some(request, option, 0, option.count)) return true;
      if (stop_) return false;
    }
    return false;
  }

  bool take_all(std::size_t request, const Option& option) {
    const std::vector<const Device*>& devices = all_.at(&option);
    const std::size_t before = picks_.size();
    const auto take = [&](const Device* device) {
      return spend_step() && !picks_.bars(option, *device) && try_pick(option, *device);
    };
    if (!devices.empty() && std::ranges::all_of(devices, take) && meet_request(request + 1)) return true;
    picks_.truncate(before);
    return false;
  }

  bool take_some(std::size_t request, const Option& option, std::size_t from, std::int64_t missing) {
    if (missing == 0) return meet_request(request + 1);
    const std::size_t before = picks_.size();
    std::vector<const Device*> dead_ends;
    for (std::size_t index = from; index < offer_.devices.size() && !stop_ && spend_step(); ++index) {
      const Device& device = *offer_.devices[index];
      if (picks_.bars(option, device) || !selects(option, device)) continue;
      if (std::ranges::any_of(dead_ends, [&](const Device* tried) { return interchangeable(*tried, device); }))
        continue;
      if (!try_pick(option, device)) continue;
      if (take_some(request, option, device.shareable() ? index : index + 1, missing - 1)) return true;
      picks_.truncate(before);
      dead_ends.push_back(&device);
    }
    return false;
  }

  bool try_pick(const Option& option, const Device& device) {
    std::optional<kube::ResourceList> consumed = picks_.capacity_for(option, device);
    if (!consumed || !device.tolerated_by(option.tolerations) || !picks_.counters_cover(option, device)) return false;
    if (!picks_.constraints_allow(option, device)) {
      if (option.all && !broken_constraint_) {
        broken_constraint_ = faulty(
            option,
            fmt::format("cannot add device {} because a claim constraint would not be satisfied", device.id().str()));
      }
      return false;
    }
    picks_.push({&option, &device, *std::move(consumed)});
    return true;
  }

  /// True if swapping the two would turn every allocation into another.
  bool interchangeable(const Device& left, const Device& right) {
    ++steps_;
    const auto same_value = [&](const Constraint& constraint) {
      return left.attribute(constraint.attribute) == right.attribute(constraint.attribute);
    };
    const auto same_verdict = [&](const Option& option) {
      const Result<bool> first = demand_.selects(option, left);
      const Result<bool> second = demand_.selects(option, right);
      return first.ok() == second.ok() && first.value_or(false) == second.value_or(false);
    };
    const auto same_verdicts = [&](const std::vector<Option>& options) {
      return std::ranges::all_of(options, same_verdict);
    };
    return same_supply(left, right) && !picks_.includes(left) && !picks_.includes(right) &&
           std::ranges::all_of(demand_.constraints, same_value) && std::ranges::all_of(demand_.requests, same_verdicts);
  }

  static bool same_supply(const Device& left, const Device& right) {
    return left.counters() == right.counters() && left.shareable() == right.shareable() &&
           left.taken() == right.taken() && left.holding().in_use() == right.holding().in_use() &&
           left.holding().consumed == right.holding().consumed && left.taints() == right.taints() &&
           left.spec()["capacity"] == right.spec()["capacity"];
  }

  const Demand& demand_;
  const NodeDevices& offer_;
  Picks picks_;
  std::map<const Option*, std::vector<const Device*>> all_;
  std::int64_t steps_ = 0;
  std::optional<SearchFailure> stop_;
  /// Kubernetes calls it an error when a request for all devices breaks a constraint.
  std::optional<SearchFailure> broken_constraint_;
};

}  // namespace

Result<std::vector<Pick>, SearchFailure> find_devices(const Demand& demand, const NodeDevices& offer) {
  return Search(demand, offer).run();
}

}  // namespace fauxlet::fakes::scheduler
