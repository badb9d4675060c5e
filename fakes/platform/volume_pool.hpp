#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes {

/// PersistentVolumes, filed so that matching a claim looks only at those that could serve it.
class VolumePool {
 public:
  /// Adds the volume, or replaces its namesake. None removes that.
  void put(const std::string& name, const kube::Object& volume);
  /// None if there is no such volume.
  kube::Object get(const std::string& name) const;
  /// Those whose `claimRef` has this key, whatever its UID.
  std::vector<kube::Object> naming(const kube::Key& claim) const;

  /// The volume that is reserved for the claim and large enough, or none.
  kube::Object reserved_for(const kube::Object& claim) const;
  /// The best unreserved volume for the claim, or none: that with the fewest access modes, and then the smallest.
  kube::Object best_for(const kube::Object& claim) const;
  /// The smallest unreserved volume for the claim that a node can reach and that is not `taken`, or none.
  kube::Object best_on_node(const kube::Object& claim, const Json& node_labels,
                            const std::set<std::string>& taken) const;

 private:
  using BySize = std::set<std::pair<kube::Quantity, std::string>>;
  using Filter = std::function<bool(const kube::Object&)>;
  /// The unreserved volumes of a class.
  struct Stock {
    std::map<std::size_t, BySize> by_mode_count;
    /// Those that are not confined to one host are under "".
    std::map<std::string, BySize> by_hostname;
  };

  void file(const kube::Object& volume, bool present);
  kube::Object smallest(const BySize& volumes, const kube::Object& claim, const Filter& acceptable) const;

  std::unordered_map<std::string, kube::Object> volumes_;
  std::set<std::pair<kube::Key, std::string>> by_claim_;
  std::map<std::string, Stock> by_class_;
};

}  // namespace fauxlet::fakes
