#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/invariants/checker.hpp"

namespace fauxlet::sim {
namespace {

const Json& named_in(const kube::ResourceSlice& slice, std::string_view list, std::string_view name) {
  return slice.spec()[list].item_with("name", name);
}

/// Reads the claims and slices by itself, sharing no code with the allocator that it checks.
class ExclusiveDevices final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    if (const auto* write = entry.write_to(kube::kResourceSlices)) {
      if (const kube::ResourceSlice old = write->before) pools_[{old.driver(), old.pool()}].slices.erase(old.name());
      if (const kube::ResourceSlice now = write->after) pools_[{now.driver(), now.pool()}].slices[now.name()] = now;
    } else if (const auto* change = entry.write_to(kube::kResourceClaims)) {
      const kube::ResourceClaim before = change->before;
      const kube::ResourceClaim after = change->after;
      if (before.allocation() == after.allocation()) return;
      release(before);
      hold(after);
    }
  }

 private:
  struct Use {
    kube::Key claim;
    kube::AllocatedDevice result;
  };

  struct Pool {
    std::map<std::string, kube::ResourceSlice> slices;
    /// By device.
    std::map<std::string, std::vector<Use>> uses;

    /// The newest slice that has an entry of this name in this list.
    kube::ResourceSlice slice_with(std::string_view list, std::string_view name) const {
      kube::ResourceSlice found;
      for (const auto& [slice_name, slice] : slices) {
        if (!named_in(slice, list, name).is_null() && (!found || slice.pool_generation() >= found.pool_generation()))
          found = slice;
      }
      return found;
    }

    /// In 1.34 each slice has its own counters, so two may use one name.
    kube::ResourceSlice home_of(std::string_view counter_set, const kube::ResourceSlice& user) const {
      return named_in(user, "sharedCounters", counter_set).is_null() ? slice_with("sharedCounters", counter_set) : user;
    }
  };

  void release(const kube::ResourceClaim& claim) {
    for (const kube::AllocatedDevice& result : claim.devices()) {
      auto& uses = pools_[{result.driver(), result.pool()}].uses;
      std::erase_if(uses[result.device()], [&](const Use& use) { return use.claim == claim.key(); });
      if (uses[result.device()].empty()) uses.erase(result.device());
    }
  }

  void hold(const kube::ResourceClaim& claim) {
    for (const kube::AllocatedDevice& result : claim.devices()) {
      if (result.admin_access()) continue;
      Pool& pool = pools_[{result.driver(), result.pool()}];
      std::vector<Use>& uses = pool.uses[result.device()];
      uses.push_back({claim.key(), result});
      const kube::ResourceSlice slice = pool.slice_with("devices", result.device());
      const Json& device = named_in(slice, "devices", result.device());
      check_sharing(device, uses);
      for (const Json& draw : device["consumesCounters"].items()) {
        const std::string& counter_set = draw["counterSet"].str();
        check_counters(pool, pool.home_of(counter_set, slice), counter_set, result);
      }
    }
  }

  void check_sharing(const Json& device, const std::vector<Use>& uses) const {
    const std::string id = uses.back().result.id().str();
    // With its slice gone, only the allocations can say that the device is shared.
    const bool shareable =
        device.is_null() ? uses.front().result.is_share() : device["allowMultipleAllocations"].boolean();
    if (!shareable && uses.size() > 1) {
      report(fmt::format("device {} is allocated to both {} and {}", id, uses.front().claim.str(),
                         uses.back().claim.str()));
    }
    for (const auto& [name, capacity] : device["capacity"].members()) {
      kube::Quantity consumed;
      for (const Use& use : uses) consumed += kube::Quantity::of(use.result.consumed_capacity()[name]);
      if (consumed <= kube::Quantity::of(capacity["value"])) continue;
      report(fmt::format("device {} has {} of {}, but {} is allocated once {} has its share", id,
                         capacity["value"].str(), name, consumed.str(), uses.back().claim.str()));
    }
  }

  void check_counters(const Pool& pool, const kube::ResourceSlice& home, const std::string& counter_set,
                      const kube::AllocatedDevice& latest) const {
    kube::ResourceList drawn;
    for (const auto& [name, uses] : pool.uses) {
      const kube::ResourceSlice slice = pool.slice_with("devices", name);
      if (pool.home_of(counter_set, slice).name() != home.name()) continue;
      const Json& device = named_in(slice, "devices", name);
      for (const auto& [counter, amount] :
           device["consumesCounters"].item_with("counterSet", counter_set)["counters"].members()) {
        drawn[counter] += kube::Quantity::of(amount["value"]);
      }
    }
    const Json& available = named_in(home, "sharedCounters", counter_set);
    for (const auto& [counter, amount] : available["counters"].members()) {
      if (drawn[counter] <= kube::Quantity::of(amount["value"])) continue;
      report(fmt::format("with device {}, partitions draw {} of {} from {}, which has {}", latest.id().str(),
                         drawn[counter].str(), counter, counter_set, amount["value"].str()));
    }
  }

  /// By driver and name.
  std::map<std::pair<std::string, std::string>, Pool> pools_;
};

}  // namespace

constinit const CheckerType kExclusiveDevices{"exclusive-devices", make_checker<ExclusiveDevices>};

}  // namespace fauxlet::sim
