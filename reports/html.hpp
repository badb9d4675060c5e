#pragma once

#include <string>

#include "reports/report.hpp"

namespace fauxlet::reports {

/// One page that needs no other file and no network. It holds the JSON report, and scripts that show it.
std::string html_text(const Report& report);

}  // namespace fauxlet::reports
