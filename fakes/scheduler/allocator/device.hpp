#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/scheduler/allocator/traits.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::scheduler {

/// What allocated claims hold of one device. Admin access holds nothing.
struct Holding {
  int exclusive = 0;
  int shares = 0;
  kube::ResourceList consumed;

  bool in_use() const { return exclusive + shares > 0; }
};

class Device;
struct Slice;

struct Counter {
  struct User {
    const Device* device = nullptr;
    kube::Quantity amount;
  };

  /// What allocated claims have left of it.
  kube::Quantity left() const;

  std::string set;
  std::string name;
  kube::Quantity total;
  std::vector<User> users;
};

struct CounterUse {
  const Counter* counter = nullptr;
  kube::Quantity amount;

  bool operator==(const CounterUse&) const = default;
};

/// A published device.
class Device {
 public:
  Device(const Slice& slice, Json spec, const Holding& holding, TraitsPool& traits);

  const kube::DeviceId& id() const { return id_; }
  const Json& spec() const { return spec_; }
  const Slice& slice() const { return *slice_; }
  const Holding& holding() const { return *holding_; }
  const std::vector<CounterUse>& counters() const { return counters_; }
  void set_counters(std::vector<CounterUse> uses) { counters_ = std::move(uses); }
  bool shareable() const { return shareable_; }
  /// True if other claims keep an ordinary request off it, whatever capacity that asks for.
  bool taken() const { return shareable_ ? holding_->exclusive > 0 : holding_->in_use(); }

  /// Its own spec or its slice's: whichever has the `nodeName`, `nodeSelector` or `allNodes` that count.
  const Json& location() const;
  /// `name` has a domain. Null if the device has no such attribute.
  const Json& attribute(std::string_view name) const;
  const Traits& traits() const { return *traits_; }
  const Result<bool>& verdict(const Selector& selector) const { return traits_->verdict(selector); }

  /// Its own taints and those of DeviceTaintRules.
  const Json& taints() const { return taints_; }
  void set_taints(Json taints) { taints_ = std::move(taints); }
  bool tolerated_by(const Json& tolerations) const;

 private:
  const Slice* slice_;
  const Holding* holding_;
  bool shareable_;
  Json spec_;
  Json taints_;
  kube::DeviceId id_;
  std::vector<CounterUse> counters_;
  std::shared_ptr<const Traits> traits_;
};

/// A ResourceSlice, read. Its devices point back at it, so it stays where it is.
struct Slice {
  Slice(kube::ResourceSlice published, std::map<kube::DeviceId, Holding>& holdings, TraitsPool& traits);
  Slice(const Slice&) = delete;
  Slice& operator=(const Slice&) = delete;
  ~Slice() = default;

  kube::ResourceSlice object;
  std::vector<Counter> counters;
  std::vector<Device> devices;
  /// All slices of its pool, whatever their generation and their nodes.
  const std::vector<Slice*>* pool = nullptr;
  /// What is wrong with its counters in that pool, or empty.
  std::string counter_fault;
  bool draws_counters = false;
  bool has_binding_conditions = false;
  bool maps_node_resources = false;
};

/// `location` is the spec of a slice or a device.
bool reaches(const Json& location, const kube::Node& node);

}  // namespace fauxlet::fakes::scheduler
