#pragma once

#include <cstddef>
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
  /// For a follower that wants what is printed as it comes, and not by lines. Any of the three may be empty for it.
  std::function<void(std::string_view bytes)> on_bytes;
};

struct ExecRequest {
  std::vector<std::string> command;
  bool wants_input = false;
  bool tty = false;
  /// These run between turns, never before `exec` has returned or after the session is dropped, and may drop it.
  std::function<void(std::string_view bytes)> on_output;
  std::function<void(std::string_view bytes)> on_error_output;
  std::function<void(int exit_code)> on_exit;
  /// No input waits for the command any more. It may be empty.
  std::function<void()> on_input_taken;
};

/// Dropping it ends a command from `exec`, and leaves an attached container running.
class ExecSession {
 public:
  virtual ~ExecSession() = default;

  /// Returns how much input now waits for the command.
  virtual std::size_t write_input(std::string_view bytes) = 0;
  virtual void close_input() = 0;
  /// Does nothing without a terminal.
  virtual void resize(int columns, int rows) = 0;
  /// While it is held, what the command prints is not read, so that the command waits.
  virtual void hold_output(bool held) = 0;
};

}  // namespace fauxlet::fakes
