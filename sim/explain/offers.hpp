#pragma once

#include <cstddef>
#include <vector>

#include "fakes/scheduler/allocator/demand.hpp"
#include "sim/explain/evidence.hpp"

namespace fauxlet::sim::explain {

/// A demand, and the devices of some nodes to compare it with.
struct Comparison {
  const Evidence& evidence;
  const fakes::scheduler::Demand& demand;
  const fakes::scheduler::Inventory& inventory;
  const std::vector<kube::Node>& nodes;
};

struct Offer {
  const fakes::scheduler::Device* device = nullptr;
  const kube::Node* node = nullptr;
};

/// Node by node; a device that several nodes reach comes once for each.
std::vector<Offer> offers_in(const Comparison& comparison);
/// How many of the selectors the device passes.
std::ptrdiff_t passed(const std::vector<const fakes::scheduler::Selector*>& selectors,
                      const fakes::scheduler::Device& device);
bool passes_all(const std::vector<const fakes::scheduler::Selector*>& selectors,
                const fakes::scheduler::Device& device);

}  // namespace fauxlet::sim::explain
