#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "sim/executor/loop.hpp"
#include "sim/findings/allowances.hpp"
#include "sim/invariants/write_log.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// A kubelet's retries find nothing to do until a container's back-off of up to five minutes is over.
inline constexpr Duration kLongestBackOff = 330s;

/// The invariant `converges`. Budgets of writes, new objects and turns, which each step renews, catch a quick loop.
/// A slow one shows when the cluster is given time to settle.
class Convergence {
 public:
  void observe(const TraceEntry& entry);
  /// Call it after each turn, with `resting` if no work is under way. It says so if a budget is spent.
  std::optional<std::string> check(const Loop& loop, bool resting);
  /// A real program takes milliseconds over a write, so its loop is caught sooner: by how often it repeats itself.
  std::optional<std::string> check_repeats() const;
  /// Call it when settling gives up. It says so if programs have kept writing since then, by the trace's clock.
  std::optional<std::string> check_restless(Duration since) const;

  /// Something outside has acted, which is a cause as good as a step.
  void renew() { renew_ = true; }

  /// This grows with each write and plugin call that changes something; Events and Leases do not count.
  std::uint64_t progress() const { return progress_; }

 private:
  /// The writes of one minute, or of what is left of it after a step.
  struct Burst {
    Duration start{};
    std::int64_t by_programs = 0;
    std::unordered_set<std::size_t> objects;
  };

  std::uint64_t progress_ = 0;
  std::int64_t objects_ = 0;
  std::int64_t most_objects_ = 0;
  std::int64_t nodes_ = 0;

  bool renew_ = false;
  std::int64_t writes_ = 0;
  std::int64_t objects_at_step_ = 0;
  std::uint64_t retries_at_step_ = 0;
  std::uint64_t turns_at_rest_ = 0;

  WriteLog all_writes_;
  /// This leaves out the writes that answer a restart or a failed call, which back-offs repeat without end.
  WriteLog programs_writes_;
  Burst burst_;
  std::int64_t writes_excused_ = 0;
  Duration excused_until_{};
};

}  // namespace fauxlet::sim
