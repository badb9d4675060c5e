#pragma once

#include <string>

#include "reports/report.hpp"

namespace fauxlet::reports {

enum class Colour : bool { Off, On };

/// "FILE:LINE:COLUMN", as far as that is known.
std::string to_text(const Place& place);
std::string to_text(const ClockHold& hold);
/// Several lines, each ending in a newline.
std::string to_text(const Failure& failure, Colour colour);
/// The verdict in one line, then the failures and notes.
std::string to_text(const RunRecord& run, Colour colour);
/// The same for all the runs of a scenario.
std::string to_text(const ScenarioResult& result, Colour colour);
/// A line for each reason that the report is not of a whole sweep.
std::string gaps_text(const Report& report);
/// The gaps, then "N passed, M failed", counting scenarios.
std::string totals_text(const Report& report, Colour colour);

}  // namespace fauxlet::reports
