#include "sim/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "fauxlet/core/time.hpp"

namespace fauxlet::sim {
namespace {

volatile std::sig_atomic_t stop_asked = 0;

void ask_for_stop(int signal) {
  stop_asked = signal;
  std::signal(signal, SIG_DFL);
}

}  // namespace

Interruption::Interruption() {
  stop_asked = 0;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, ask_for_stop);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, ask_for_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

Interruption::~Interruption() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  if (std::signal(SIGHUP, SIG_DFL) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

bool Interruption::asked() { return stop_asked != 0; }

void Interruption::forget_ctrl_c() {
  if (stop_asked != SIGINT) return;
  stop_asked = 0;
  std::signal(SIGINT, ask_for_stop);
}

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) != 0), next_showing_(std::chrono::steady_clock::now() + 1s) {}

void ProgressLine::show(std::uint64_t done, std::uint64_t total) {
  const auto now = std::chrono::steady_clock::now();
  if (!on_terminal_ || now < next_showing_ || total == 0) return;
  next_showing_ = now + 100ms;
  shown_ = true;
  fmt::print(stderr, "\r{} of {} runs ({}%)", done, total, done * 100 / total);
}

void ProgressLine::erase() {
  if (std::exchange(shown_, false)) fmt::print(stderr, "\r\x1b[K");
}

}  // namespace fauxlet::sim
