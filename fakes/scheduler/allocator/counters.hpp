#pragma once

#include <span>

#include "fakes/scheduler/allocator/device.hpp"

namespace fauxlet::fakes::scheduler {

/// Ties the devices of one pool's slices to the counters that they draw on: those of their own slice, as in
/// Kubernetes 1.34, or else those of another slice of their generation. Notes what makes a generation invalid.
void link_counters(std::span<Slice* const> pool);

}  // namespace fauxlet::fakes::scheduler
