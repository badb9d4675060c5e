#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/scheduler/allocator/device.hpp"
#include "fakes/scheduler/allocator/inventory.hpp"

namespace fauxlet::sim::explain {

/// The parts of `a && b && c`; any other CEL expression is its own only part.
std::vector<std::string> conjuncts_of(std::string_view expression);

/// The selectors' conjuncts, so that a device can be told which part it fails.
std::vector<const fakes::scheduler::Selector*> split_selectors(
    const std::vector<const fakes::scheduler::Selector*>& selectors, const fakes::scheduler::Inventory& inventory);

/// An attribute's or a capacity's value, as CEL would spell it.
std::string value_text(const Json& typed_value);

/// "model = 'big', memory = 40Gi", for what the selector reads of the device.
std::string values_read(const fakes::scheduler::Selector& selector, const fakes::scheduler::Device& device);

}  // namespace fauxlet::sim::explain
