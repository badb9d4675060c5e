#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/report.hpp"
#include "sim/chaos/chaos.hpp"
#include "sim/run/play.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/sweep/worker.hpp"

namespace fauxlet::sim {

/// How each run of a sweep is played.
struct RunStyle {
  bool chaos = false;
  bool every_fault = false;
  bool strict = false;
  /// The sample of each scenario gets what the HTML report shows.
  bool detailed = false;
  /// How this program is called, for the command that replays a failure.
  std::string program = "fauxlet";
  /// These words of the command line go into that command too.
  std::vector<std::string> options;
  /// Stand in for `play` and for the `run` command that replays a failure, where a run is more than its scenario's
  /// steps. Both may be empty.
  std::function<reports::RunRecord(const Scenario&, const PlayOptions&)> player;
  std::function<std::string(const Scenario&)> replay;
};

struct BatchResult {
  reports::ScenarioResult result;
  /// Why lines of the trace were lost; empty if none were.
  std::string trace_failure;
  /// The encoded places that a run under `--every-fault` has given room for.
  std::vector<std::string> places;

  /// For the way from a worker to its parent.
  std::string encode() const;
  static BatchResult decode(std::string_view text);
};

BatchResult play_batch(const Scenario& scenario, const Batch& batch, const RunStyle& style,
                       const std::vector<System>& systems, EveryFault& every_fault, const Oversight& oversight);

/// Stands for a run that could not be played to its end.
reports::RunRecord lost_run(const Scenario& scenario, std::uint64_t seed, const RunStyle& style, std::string why);
/// The command that plays one seed of a scenario again.
std::string replay_command(const Scenario& scenario, std::uint64_t seed, const RunStyle& style);

}  // namespace fauxlet::sim
