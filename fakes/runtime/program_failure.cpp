#include "fakes/runtime/program_failure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "fakes/runtime/last_words.hpp"

namespace fauxlet::fakes::runtime {
namespace {

constexpr std::size_t kLinesOfAFailure = 15;
constexpr int kCodeOfAPanic = 2;
constexpr int kFirstCodeOfASignal = 128;

bool is_crash_signal(int signal) {
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
}

}  // namespace

ProgramFailed failure_of(const Container& container, std::string how, std::optional<int> code) {
  return {.container = container.ref,
          .image = container.config.image,
          .how = std::move(how),
          .code = code,
          .last_words = last_words(container.log.text(), kLinesOfAFailure)};
}

std::optional<ProgramFailed> failure_of_exit(const Container& container, int code) {
  if (code == 0) return std::nullopt;
  ProgramFailed failure = failure_of(container, fmt::format("exited with code {}", code), code);
  // Go tells a panic from a usage error only by what it prints.
  failure.panicked = is_crash_signal(code - kFirstCodeOfASignal) ||
                     (code == kCodeOfAPanic && std::ranges::any_of(failure.last_words, begins_a_panic));
  if (failure.panicked) failure.how = "crashed and " + failure.how;
  if (!failure.panicked && container.kill_timer.active()) return std::nullopt;
  return failure;
}

}  // namespace fauxlet::fakes::runtime
