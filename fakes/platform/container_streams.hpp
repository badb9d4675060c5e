#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes {

/// Its callbacks may run in any turn or between turns, so they only pass on what they are given.
struct LogReader {
  /// `line` has no newline at its end.
  std::function<void(Time written, std::string_view line)> on_line;
  /// The container that was followed has ended.
  std::function<void()> on_end;
};

struct ExecRequest {
  std::vector<std::string> command;
  bool wants_input = false;
  bool tty = false;
  /// These run between turns, never before `exec` has returned or after the session is dropped, and may drop it.
  std::function<void(std::string_view bytes)> on_output;
  std::function<void(std::string_view bytes)> on_error_output;
  std::function<void(int exit_code)> on_exit;
};

/// Dropping it ends the command.
class ExecSession {
 public:
  virtual ~ExecSession() = default;

  virtual void write_input(std::string_view bytes) = 0;
  virtual void close_input() = 0;
};

}  // namespace fauxlet::fakes
