#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "reports/run_record.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

class Cluster;

struct PlayOptions {
  std::uint64_t seed = 0;
  /// Findings fail the run.
  bool strict = false;
  /// Keeps what the HTML report shows, which costs time and memory.
  bool detailed = false;
  /// Plays only this many steps, finishes the work that is due, and does not settle.
  std::optional<std::size_t> steps;
  /// Sees the whole trace; may be empty.
  Trace::Observer observer;
  /// Looks at the cluster as the run left it, whether it passed or not; may be empty.
  std::function<void(Cluster&)> inspect;
  /// Ends a live run once it is true; may be empty.
  std::function<bool()> interrupted;
};

/// Plays a scenario on a new cluster. Apart from `wall_time`, the result follows from the scenario and the seed.
reports::RunRecord play(const Scenario& scenario, const PlayOptions& options);

}  // namespace fauxlet::sim
