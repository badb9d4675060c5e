#pragma once

#include <chrono>
#include <cstdint>

namespace fauxlet::sim {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP ask for a stop instead of ending the program; a second one does end it.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static bool asked();
  /// For a Ctrl-C that was meant for a part of the work only. The other signals stay in force.
  static void forget_ctrl_c();
};

/// A line on standard error that counts the runs, if that is a terminal and they take more than a second.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  void show(std::uint64_t done, std::uint64_t total);
  /// Before anything else is printed.
  void erase();

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_showing_;
};

}  // namespace fauxlet::sim
