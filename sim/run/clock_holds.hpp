#pragma once

#include <vector>

#include "reports/run_record.hpp"

namespace fauxlet::sim {

class Runner;

/// Records which clock a live run had, and what kept it from jumping for long enough to be felt.
void record_clock(Runner& runner, reports::RunRecord& record);
void mark_holds(const std::vector<reports::ClockHold>& holds, reports::Timeline& timeline);

}  // namespace fauxlet::sim
