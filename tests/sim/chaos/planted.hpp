#pragma once

#include <cstdint>

#include "fauxlet/system.hpp"

namespace fauxlet::sim {

/// Mistakes that real operators and drivers have made, and that a run without faults does not show.
enum class Bug : std::uint8_t {
  None,
  TwinFromAStaleCache,
  FinalizerBeforeCleanUp,
  PrepareNotIdempotent,
  StateLostAtRestart,
  SpecNotRewrittenAfterReboot,
};

/// "operator": gives each ConfigMap of the namespace `fleet` a DaemonSet, and a DeviceClass that nothing owns.
System planted_operator(Bug bug);
/// "planted": the DRA driver planted.example.com, with two devices a node.
System planted_driver(Bug bug);

}  // namespace fauxlet::sim
