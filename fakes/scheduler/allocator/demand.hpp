#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/device.hpp"
#include "fakes/scheduler/allocator/inventory.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

struct Constraint {
  std::string attribute;
  bool distinct = false;
};

/// One way to meet a request: its `exactly`, or one of its `firstAvailable`.
struct Option {
  /// An index into the demand's claims.
  std::size_t claim = 0;
  /// "request" or "request/subrequest".
  std::string name;
  /// Its place in its `firstAvailable`, from 1; 0 for an `exactly`.
  std::int64_t rank = 0;
  bool all = false;
  std::int64_t count = 1;
  bool admin_access = false;
  Json tolerations;
  Json capacity_requests;
  kube::Object device_class;
  std::vector<const Selector*> class_selectors;
  std::vector<const Selector*> own_selectors;
  /// Indexes into the demand's constraints.
  std::vector<std::size_t> constraints;

  /// True if `requests`, of a constraint or a configuration, is empty or names it or its main request.
  bool is_among(const Json& requests) const;
};

/// Claims that are to be allocated together, read once for all nodes. It must not outlive the inventory.
struct Demand {
  /// Fails if a request's class does not exist.
  static Result<Demand> of(const Inventory& inventory, std::vector<kube::ResourceClaim> claims);

  /// Whether the device passes the selectors of the option's class and then its own, or the first error.
  Result<bool> selects(const Option& option, const Traits& device) const;
  Result<bool> selects(const Option& option, const Device& device) const { return selects(option, device.traits()); }
  /// Tells whether every search must end at the first request, for want of a device that it selects.
  bool wants_no_device_in(const TraitsPool& traits) const;

  std::vector<kube::ResourceClaim> claims;
  /// Claim by claim; each with its options, the preferred first.
  std::vector<std::vector<Option>> requests;
  std::vector<Constraint> constraints;
  /// A request for all devices waits for one whose capacity others have used up, and does not pass it over.
  bool all_includes_full_devices = false;
  /// A configuration that concerns every request of its claim lists none.
  bool config_for_all_lists_none = false;
};

}  // namespace fauxlet::fakes::scheduler
