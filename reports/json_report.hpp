#pragma once

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"
#include "reports/report.hpp"

namespace fauxlet::reports {

// The format `fauxlet-report/v1`; see docs/reports.md.

Json to_json(const Report& report);
Result<Report> report_from_json(const Json& json);

/// One item of a report's `scenarios`.
Json to_json(const ScenarioResult& result);
ScenarioResult result_from_json(const Json& json);

}  // namespace fauxlet::reports
