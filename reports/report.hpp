#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "reports/causes.hpp"
#include "reports/run_record.hpp"

namespace fauxlet::reports {

/// What came of one scenario under one or more seeds. Its size does not grow with their number.
struct ScenarioResult {
  static constexpr std::size_t kFailedSeedsKept = 20;
  static constexpr std::size_t kNotesKept = 50;

  /// The run with the lowest seed among those that failed, or else among all. It has the notes of all.
  RunRecord sample;
  std::uint64_t runs = 0;
  std::uint64_t failed_runs = 0;
  /// The lowest ones, in order.
  std::vector<std::uint64_t> failed_seeds;
  /// These are yet to be judged, since other seeds may meet them.
  std::vector<Requirement> requirements;
  /// The failures under faults, grouped.
  std::vector<Cause> causes;
  /// Its count is zero without `--every-fault`. Otherwise each place is one of the `runs`.
  FaultPlaces places;
  /// Sums over all runs.
  std::map<std::string, std::uint64_t> probes;
  std::uint64_t faults_struck = 0;
  Duration wall_time{};
  /// Among all the scenarios of its sweep, from 0. It puts shards back in order.
  std::uint64_t position = 0;

  static ScenarioResult of(RunRecord run);
  /// Adds other runs of the same scenario. The order of merging changes nothing.
  void merge(ScenarioResult other);
  /// The runs that show each way in which it failed, or else the sample.
  std::vector<const RunRecord*> examples() const;
  bool passed() const { return failed_runs == 0; }
  /// It did not fail, but showed nothing either.
  bool skipped() const { return passed() && !sample.skipped.empty(); }
};

/// Which shares of a sweep a report holds.
struct Shards {
  std::uint64_t count = 1;
  /// Counted from 1.
  std::set<std::uint64_t> held = {1};
  /// The same for all shards of one sweep, and for no others. It is empty for a whole sweep.
  std::string sweep;
  /// True if the report was meant to hold all shards.
  bool all_expected = false;

  std::uint64_t missing() const { return count - held.size(); }
};

/// What came of one `fauxlet run`, or of several shards of one.
struct Report {
  std::vector<ScenarioResult> scenarios;
  /// Every probe in the program, reached or not, with its description.
  std::map<std::string, std::string> probes;
  /// The run was stopped before its end.
  bool interrupted = false;
  Shards shards;

  /// True if runs that it should hold are lacking, which fails it whatever the others show.
  bool incomplete() const { return interrupted || (shards.all_expected && shards.missing() > 0); }
  std::size_t failed() const;
  std::size_t skipped() const;
  std::size_t passed() const { return scenarios.size() - failed() - skipped(); }
};

}  // namespace fauxlet::reports
