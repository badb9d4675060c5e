#pragma once

#include "fauxlet/kube/claim.hpp"
#include "src/drivers/cpu/inventory.hpp"

namespace fauxlet::drivers::cpu {

/// The CPUs for a claim's devices, none of which may be among those that other claims hold.
Result<CpuSet> assign_cpus(const Inventory& inventory, const kube::ResourceClaim& claim, const CpuSet& held);

}  // namespace fauxlet::drivers::cpu
