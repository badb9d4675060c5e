#pragma once

#include <string_view>

#include "reports/console.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// On if standard output is a terminal and NO_COLOR is not set.
reports::Colour output_colour();

/// To standard output, at once.
void print(std::string_view text);
/// Why some of that was lost; empty if none was, or if its reader has only lost interest.
const std::string& lost_output();
/// From now on a closed pipe or a limit on file sizes fails a write, and does not end the program.
void survive_failed_writes();
/// To standard error, as "FILE:LINE:COLUMN: error: message".
void print_error(const InputError& error);

}  // namespace fauxlet::sim
