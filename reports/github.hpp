#pragma once

#include <string>
#include <string_view>

#include "reports/report.hpp"

namespace fauxlet::reports {

/// Workflow commands for GitHub Actions, one a line: an error for each failure and a warning for each note.
std::string github_annotations(const Report& report);

/// The text with anything defused that GitHub's runner would take for a command.
std::string without_github_commands(std::string_view text);

}  // namespace fauxlet::reports
