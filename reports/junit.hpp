#pragma once

#include <string>

#include "reports/report.hpp"

namespace fauxlet::reports {

/// JUnit XML with a test case for each scenario.
std::string junit_text(const Report& report);

}  // namespace fauxlet::reports
