#pragma once

#include <vector>

#include "fauxlet/core/result.hpp"
#include "reports/report.hpp"

namespace fauxlet::reports {

/// Joins shards of one sweep, given in any order, or else the reports of whole sweeps. Times aside, all the shards of
/// a sweep give its unsharded report. Refuses a shard given twice, and shards of different sweeps.
Result<Report> merge_reports(std::vector<Report> parts);

}  // namespace fauxlet::reports
