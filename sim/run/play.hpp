#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "reports/run_record.hpp"
#include "sim/run/scenario.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

class Cluster;
class Runner;

struct PlayOptions {
  std::uint64_t seed = 0;
  /// Notes fail the run too.
  bool strict = false;
  /// Keeps what the HTML report shows, which costs time and memory.
  bool detailed = false;
  /// Plays only this many steps, finishes the work that is due, and does not settle.
  std::optional<std::size_t> steps;
  /// Sees the whole trace; may be empty.
  Trace::Observer observer;
  /// Looks at the cluster as the run left it, whether it passed or not; may be empty.
  std::function<void(Cluster&)> inspect;
  /// Gets a run that has failed, while its cluster is still there; may be empty.
  std::function<void(Runner&, const reports::RunRecord&)> on_failure;
  /// Ends a live run once it is true; may be empty.
  std::function<bool()> interrupted;
  /// Called once the cluster is set up; may be empty.
  std::function<void(Runner&)> before_steps;
  /// Follows the last step instead of settling; may be empty.
  std::function<void(Runner&)> ending;
};

/// Plays a scenario on a new cluster. Apart from `wall_time`, the result of one that is not live follows from the
/// scenario and the seed.
reports::RunRecord play(const Scenario& scenario, const PlayOptions& options);

}  // namespace fauxlet::sim
