#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "fakes/scheduler/cluster/census.hpp"
#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/cluster/storage.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

inline constexpr std::string_view kHostnameLabel = "kubernetes.io/hostname";

/// Everything that decides where a pod fits. It is fed plain objects, from informers or from a dump.
class Cluster {
 public:
  explicit Cluster(int minor_version = 34) : inventory_(minor_version) {}

  // `before` is none for a new object and `after` for a deleted one. Both return whether scheduling could tell
  // the difference.
  bool update_node(const kube::Object& before, const kube::Object& after);
  bool update_namespace(const kube::Object& before, const kube::Object& after);

  /// Counts the pod on the node, in place of any earlier version of it.
  void place(std::shared_ptr<const PodProfile> pod, const std::string& node_name);
  /// False if the pod was not placed.
  bool remove(const std::string& pod_uid);
  /// Null if the pod is not placed.
  std::shared_ptr<const PodProfile> placed(const std::string& pod_uid) const;
  /// True if placing this bound pod again would change nothing.
  bool is_up_to_date(const kube::Pod& pod) const;

  /// In the order in which they appeared.
  const std::vector<const NodeState*>& nodes() const { return nodes_; }
  /// Null if there is no such node.
  const NodeState* node(std::string_view name) const;
  std::vector<const NodeState*> nodes_with_hostname(const std::string& hostname) const;

  /// The PodDisruptionBudgets, which preemption tries to keep.
  std::map<kube::Key, kube::Object>& budgets() { return budgets_; }
  Census& census() { return census_; }
  Storage& storage() { return storage_; }
  Inventory& inventory() { return inventory_; }
  /// Rises with every change.
  std::uint64_t version() const { return version_ + inventory_.version() + storage_.version(); }

 private:
  struct Placed {
    std::shared_ptr<const PodProfile> pod;
    std::string node_name;
  };

  void withdraw(const NodeState& state);
  void enrol(const NodeState& state);

  std::map<std::string, NodeState, std::less<>> states_;
  std::vector<const NodeState*> nodes_;
  std::map<std::string, std::vector<const NodeState*>> by_hostname_;
  std::unordered_map<std::string, Placed> placed_;
  std::map<kube::Key, kube::Object> budgets_;
  Census census_;
  Inventory inventory_;
  Storage storage_;
  std::uint64_t version_ = 0;
};

}  // namespace fauxlet::fakes::scheduler
