#pragma once

#include "fauxlet/core/json.hpp"
#include "reports/run_detail.hpp"

namespace fauxlet::reports {

/// The `detail` of a sample in a JSON report; see docs/reports.md.
Json to_json(const RunDetail& detail);
RunDetail detail_from_json(const Json& json);

}  // namespace fauxlet::reports
