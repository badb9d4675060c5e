#pragma once

// These are what the main functions of the deployables need beside `run_program`.

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/real/program.hpp"
#include "src/wire/host/real_ports.hpp"

namespace fauxlet::wire {

inline constexpr int kUsageError = 2;

/// Takes each `NAME VALUE` and `NAME=VALUE` out of the arguments, and gives the last value, or else the fallback.
Result<std::string> take_option(std::vector<std::string>& args, std::string_view name, std::string_view fallback);

/// Writes to standard output, and gives the exit code.
int print_text(std::string_view text);

/// Writes "error: MESSAGE" to standard error, and gives kUsageError.
int refuse_usage(const Error& error);

}  // namespace fauxlet::wire
