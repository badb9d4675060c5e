#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/executor/loop.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

inline constexpr std::string_view kConverges = "converges";

/// The invariant `converges`: budgets of writes, new objects and turns, which each step renews.
class Convergence {
 public:
  void observe(const TraceEntry& entry);
  /// Call after each turn; `resting` if no work is under way. Says so if a budget is spent.
  std::optional<std::string> check(const Loop& loop, bool resting);

  /// Something outside has acted, which is a cause as good as a step.
  void renew() { renew_ = true; }

  /// Grows with each write and plugin call that changes something; Events and Leases do not count.
  std::uint64_t progress() const { return progress_; }

 private:
  std::string last_write_text() const;

  std::uint64_t progress_ = 0;
  std::int64_t objects_ = 0;
  std::int64_t most_objects_ = 0;
  std::int64_t nodes_ = 0;

  bool renew_ = false;
  std::int64_t writes_ = 0;
  std::int64_t objects_at_step_ = 0;
  std::uint64_t retries_at_step_ = 0;
  std::uint64_t turns_at_rest_ = 0;

  kube::Object last_written_;
  std::string last_writer_;
};

}  // namespace fauxlet::sim
