#pragma once

#include <string_view>

#include "reports/console.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// On if standard output is a terminal and NO_COLOR is not set.
reports::Colour output_colour();

/// To standard output, at once.
void print(std::string_view text);
/// To standard error, as "FILE:LINE:COLUMN: error: message".
void print_error(const InputError& error);

}  // namespace fauxlet::sim
