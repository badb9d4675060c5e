#pragma once

#include <vector>

#include "sim/run/play.hpp"

namespace fauxlet::sim {

enum class Shrink : bool { No, Yes };

/// Plays a scenario as it stands and, if that passes, again with faults chosen by the seed. The second run must keep
/// the invariants and end as the first did. The options' observer sees only the run whose record is returned.
reports::RunRecord play_with_chaos(const Scenario& scenario, const std::vector<System>& systems,
                                   const PlayOptions& options, Shrink shrink);

}  // namespace fauxlet::sim
