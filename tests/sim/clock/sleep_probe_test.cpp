#if defined(__x86_64__)

#include "sim/clock/tracer/sleep_probe.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace fauxlet::sim::tracer {
namespace {

using Answer = SleepProbe::Answer;

/// What a thread's files show at one moment, in the order of `SleepProbe::File`.
using Moment = std::array<std::string_view, 4>;

constexpr std::array kFromFutexToDisk{
    Moment{"202 0x10 0x80 0x0 0x0 0x0 0x0", "7 (p) S 1", "futex_do_wait", "100 0 1"},
    Moment{"202 0x10 0x80 0x0 0x0 0x0 0x0", "7 (p) R 1", "0", "100 0 1"},
    Moment{"running", "7 (p) R 1", "0", "100 0 2"},
    Moment{"74 0x3 0x0 0x0 0x0 0x0 0x0", "7 (p) D 1", "folio_wait_bit", "200 0 2"},
};

/// The thread takes each of its steps before the read with that number.
void expect_disk_to_be_seen(const std::array<int, 3>& steps, bool may_have_run) {
  int reads = 0;
  SleepProbe probe([&](SleepProbe::File file, std::span<char> into) {
    const auto moment = static_cast<std::size_t>(std::ranges::upper_bound(steps, reads++) - steps.begin());
    return static_cast<ssize_t>(
        kFromFutexToDisk.at(moment).at(static_cast<std::size_t>(file)).copy(into.data(), into.size()));
  });
  Call call;
  probe.ask(call);
  while (reads < steps.back()) probe.ask(call, may_have_run);
  EXPECT_EQ(probe.ask(call), Answer::Runs) << testing::PrintToString(steps);
  EXPECT_EQ(probe.ask(call, false), Answer::Runs) << testing::PrintToString(steps);
}

TEST(SleepProbe, KeepsNoAnswerThatAThreadHasOutrunBetweenAnyTwoReads) {
  constexpr int kReads = 12;
  for (int woken = 0; woken < kReads; ++woken) {
    for (int running = woken; running < kReads; ++running) {
      for (int blocked = running; blocked < kReads; ++blocked) {
        for (const bool may_have_run : {true, false}) expect_disk_to_be_seen({woken, running, blocked}, may_have_run);
      }
    }
  }
}

}  // namespace
}  // namespace fauxlet::sim::tracer

#endif
