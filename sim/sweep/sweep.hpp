#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"
#include "sim/sweep/batch_player.hpp"

namespace fauxlet::sim {

struct SweepOptions {
  /// None for each scenario's own.
  std::optional<std::uint64_t> first_seed;
  std::uint64_t seeds = 1;
  RunStyle style;
  /// Worker processes; with 0, all runs in this one.
  unsigned jobs = 1;
  /// This is shard `shard` of `shards`, counted from 0.
  std::uint64_t shard = 0;
  std::uint64_t shards = 1;
  /// The scenario to begin with, going round from there, so that slow ones need not both come and start last.
  std::size_t first_scenario = 0;
  /// Of real time, for one seed in a worker. None for two minutes, and fifteen for a live run.
  std::optional<Duration> timeout;
  /// Where traced lines wait for their turn; empty if the runs are not traced.
  std::string trace_folder;
};

/// Any may be empty, but for `on_trace` if the runs are traced.
struct SweepListener {
  /// Called in the scenarios' order, whatever the order in which they finish.
  std::function<void(const reports::ScenarioResult&)> on_scenario;
  /// Gets the trace in the order of the scenarios and seeds, or why some of it is lost.
  std::function<void(const Result<std::string_view>& lines)> on_trace;
  /// Called under `--every-fault` as soon as a failure with a new cause is confirmed.
  std::function<void(const reports::RunRecord&)> on_cause;
  /// Called about ten times a second. The sweep stops if it gives false.
  std::function<bool(std::uint64_t runs_done, std::uint64_t runs)> on_progress;
};

/// Plays each scenario under each seed. Times aside, the report does not depend on the number of jobs.
reports::Report sweep(const std::vector<Scenario>& scenarios, const std::vector<System>& systems,
                      const SweepOptions& options, const SweepListener& listener);

/// Every probe in the program, with its description.
std::map<std::string, std::string> known_probes();

}  // namespace fauxlet::sim
