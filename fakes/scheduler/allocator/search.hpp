#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/demand.hpp"
#include "fakes/scheduler/allocator/picks.hpp"
#include "fakes/scheduler/allocator/pools.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::scheduler {

inline constexpr std::int64_t kMaxDevicesPerClaim = 32;
/// How often one search may look at a device. It stands in for Kubernetes's ten seconds.
inline constexpr std::int64_t kSearchBudget = 1'000'000;

struct SearchFailure {
  enum class Kind : std::uint8_t {
    /// No choice of the node's devices meets the demand.
    NoFit,
    OverBudget,
    /// As `NoFit`, and a pool that `message` names was passed over.
    InvalidPool,
    /// A fault of a claim, a class or a pool, which `message` names. It ends the attempt on every node.
    Faulty,
  };

  Kind kind = Kind::NoFit;
  std::string message;
};

/// Finds the first choice of devices, in the order of requests, subrequests and devices, that meets the whole
/// demand. The picks point into both arguments.
Result<std::vector<Pick>, SearchFailure> find_devices(const Demand& demand, const NodeDevices& offer);

}  // namespace fauxlet::fakes::scheduler
