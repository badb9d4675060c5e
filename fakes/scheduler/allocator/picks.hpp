#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "fakes/scheduler/allocator/demand.hpp"
#include "fakes/scheduler/allocator/device.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::scheduler {

/// One device for one request.
struct Pick {
  const Option* option = nullptr;
  const Device* device = nullptr;
  /// Empty unless the device is shareable.
  kube::ResourceList consumed;
};

/// The devices that a search has chosen so far, and the rules for adding one more.
class Picks {
 public:
  explicit Picks(const Demand& demand) : demand_(demand) {}

  void push(Pick pick) { picks_.push_back(std::move(pick)); }
  void truncate(std::size_t size) { picks_.resize(size); }
  std::size_t size() const { return picks_.size(); }
  std::vector<Pick> take() { return std::move(picks_); }

  bool includes(const Device& device) const;
  std::int64_t count_for_claim(std::size_t claim) const;

  /// True if another claim or an earlier pick has the device to itself.
  bool bars(const Option& option, const Device& device) const;
  /// What the option would consume of the device's capacity; none if too little is left.
  std::optional<kube::ResourceList> capacity_for(const Option& option, const Device& device) const;
  bool counters_cover(const Option& option, const Device& device) const;
  bool constraints_allow(const Option& option, const Device& device) const;

 private:
  kube::Quantity left_of(const Counter& counter) const;
  bool draws_counters(std::size_t index) const;

  const Demand& demand_;
  std::vector<Pick> picks_;
  mutable std::map<const Counter*, kube::Quantity> left_by_others_;
};

}  // namespace fauxlet::fakes::scheduler
