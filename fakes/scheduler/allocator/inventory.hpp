#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fakes/scheduler/allocator/device.hpp"
#include "fakes/scheduler/allocator/pools.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::scheduler {

/// A cluster's device classes and devices, and what claims hold of them. It is fed plain objects, from informers
/// or from a dump. It knows no feature gates: the API server has dropped the fields of those that are off.
class Inventory {
 public:
  explicit Inventory(int minor_version = 34) : minor_version_(minor_version) {}

  // `before` is none for a new object and `after` for a deleted one.
  void update_slice(const kube::Object& before, const kube::Object& after);
  void update_class(const kube::Object& before, const kube::Object& after);
  void update_taint_rule(const kube::Object& before, const kube::Object& after);

  // `allocation` is a claim's `status.allocation`.
  void hold(const Json& allocation) { count(allocation, 1); }
  void release(const Json& allocation) { count(allocation, -1); }

  /// None if there is no such class.
  kube::Object device_class(std::string_view name) const;
  /// The class that offers this extended resource, under its own or its implicit name; or none.
  kube::Object class_for_resource(std::string_view resource) const;
  /// Good until a slice next changes.
  const NodeDevices& devices_on(const kube::Node& node) const;
  /// `selectors` is a list of `{cel: {expression}}`.
  std::vector<const Selector*> compile(const Json& selectors) const;

  const TraitsPool& traits() const { return traits_; }
  /// True if any device stands for CPU or memory of its node.
  bool maps_node_resources() const { return mapping_slices_ > 0; }
  /// The Kubernetes release whose rules apply.
  int minor_version() const { return minor_version_; }
  /// Rises with every change.
  std::uint64_t version() const { return version_; }

 private:
  using SlicesByName = std::map<std::string, Slice, std::less<>>;

  struct NodeView {
    Json labels;
    NodeDevices devices;
  };

  void add_slice(const kube::ResourceSlice& published);
  void remove_slice(const kube::ResourceSlice& published);
  void revise_pool(const std::vector<Slice*>& pool);
  void count(const Json& allocation, int direction);
  void forget_views(const std::string& node_name);
  void apply_taint_rules();
  void apply_taint_rules(Slice& slice) const;

  int minor_version_;
  int mapping_slices_ = 0;

  std::map<kube::DeviceId, Holding> holdings_;
  TraitsPool traits_;
  /// By node; those that are not local to one are under "".
  std::map<std::string, SlicesByName, std::less<>> slices_;
  /// By driver and name.
  std::map<std::pair<std::string, std::string>, std::vector<Slice*>> pools_;
  std::map<std::string, kube::Object, std::less<>> classes_;
  std::map<std::string, kube::Object, std::less<>> taint_rules_;
  std::uint64_t version_ = 0;
  mutable std::unordered_map<std::string, NodeView> views_;
  mutable std::map<std::string, Selector, std::less<>> selectors_;
};

}  // namespace fauxlet::fakes::scheduler
