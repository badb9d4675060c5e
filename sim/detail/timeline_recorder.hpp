#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

#include "reports/run_detail.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// Puts a trace into words. Of a long run it keeps the beginning, the end, and every step.
class TimelineRecorder {
 public:
  static constexpr std::size_t kFirstKept = 300;
  static constexpr std::size_t kLastKept = 700;

  void observe(const TraceEntry& entry);
  reports::Timeline timeline() const;

 private:
  void keep(reports::Moment moment);

  reports::Timeline settled_;
  std::deque<reports::Moment> latest_;
  std::map<std::uint64_t, fakes::CallStarted> open_calls_;
  bool setting_up_ = true;
};

}  // namespace fauxlet::sim
