#pragma once

#include <set>
#include <string>

#include "sim/findings/findings.hpp"

namespace fauxlet::sim {

/// Requires that some container has run each entry of a scenario's `programs`. Those in `flagged` come from
/// `--program` alone, so they may be meant for another scenario of the sweep.
void require_programs_to_run(Findings& findings, const Cluster& cluster, const Field& programs,
                             const std::set<std::string>& flagged);

}  // namespace fauxlet::sim
