#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// The newest known state of each claim: what the watch has shown, what the API server has answered since, and
/// the allocations that are about to be written. It keeps the inventory's holdings in step with all three, which
/// is why no device is given out twice however far the watch lags.
class ClaimCache {
 public:
  struct Change {
    kube::Key key;
    kube::ResourceClaim before;
    kube::ResourceClaim after;
    bool devices_freed = false;
  };

  ClaimCache(Inventory& inventory, std::function<void(const Change&)> on_change);

  /// From the watch; `after` is none for a deletion.
  void observe(const kube::Key& key, const kube::Object& after);
  /// From a reply. It counts until the watch has come as far.
  void assume(const kube::Object& claim);
  /// Holds the devices of an allocation that is not written yet; null lets go of them. The pods of a gang may hold one
  /// allocation together, and it is held until the last lets go.
  void set_pending(const kube::Key& key, const Json& allocation);

  /// None if there is no such claim.
  kube::ResourceClaim get(const kube::Key& key) const;
  bool is_pending(const kube::Key& key) const;
  /// The claims of the pod's spec, once each; nothing while one is missing, being deleted or another pod's.
  std::optional<std::vector<kube::ResourceClaim>> claims_of(const kube::Pod& pod) const;
  /// A claim that was made for this pod's extended resources, or none.
  kube::ResourceClaim extended_claim_of(const kube::Pod& pod) const;

 private:
  struct Entry {
    kube::ResourceClaim watched;
    kube::ResourceClaim assumed;
    Json pending;
    int pending_holders = 0;

    const kube::ResourceClaim& newest() const { return assumed ? assumed : watched; }
    std::vector<Json> held() const;
  };

  void change(const kube::Key& key, const std::function<void(Entry&)>& edit);
  void index_owner(const kube::Key& key, const kube::Object& before, const kube::Object& after);

  Inventory& inventory_;
  std::function<void(const Change&)> on_change_;
  std::map<kube::Key, Entry> entries_;
  std::uint64_t watched_version_ = 0;
  std::map<std::uint64_t, kube::Key> assumptions_;
  std::map<std::string, std::set<kube::Key>> extended_by_pod_;
};

}  // namespace fauxlet::fakes::scheduler
