#pragma once

#include <string>

#include "fauxlet/core/json.hpp"
#include "reports/report.hpp"

namespace fauxlet::reports {

/// Which probes were reached, how often and by which scenarios: `fauxlet-coverage/v1` of docs/reports.md.
Json coverage_json(const Report& report);

/// "N of M probes were never reached".
std::string coverage_summary(const Report& report);

}  // namespace fauxlet::reports
