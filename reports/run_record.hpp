#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/core/time.hpp"
#include "reports/run_detail.hpp"

namespace fauxlet::reports {

/// Lines and columns count from 1; 0 when unknown.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

/// One field of a pattern, beside the same field of the document that came nearest.
struct ComparedField {
  std::string path;
  std::string expected;
  std::string found;
  bool differs = false;
};

struct Failure {
  /// "step", the name of an invariant or of a finding, or "error" for a fault in fauxlet itself.
  std::string code;
  Place place;
  /// One line.
  std::string message;
  /// Further lines, such as the documents that should not have matched.
  std::vector<std::string> details;
  std::vector<ComparedField> comparison;
  /// The last Events about the objects concerned, oldest first.
  std::vector<std::string> events;
  /// Why a container lacks its devices, if that bears on it.
  std::string explanation;
};

/// A finding or a note, by its name and its message.
struct Remark {
  std::string code;
  std::string message;

  auto operator<=>(const Remark&) const = default;
};

/// Something that a run must show under at least one seed, or else a pass would mean nothing.
struct Requirement {
  /// This is reported if no run shows it.
  Failure failure;
  bool met = false;
  /// A run of any scenario of the sweep will do.
  bool of_sweep = false;
};

/// Keeps the list sorted, and makes one of two that are the same.
void add_requirement(std::vector<Requirement>& requirements, Requirement added);

struct StepRecord {
  std::string title;
  int line = 0;
  /// Virtual time since the run began.
  Duration started{};
};

/// Something that kept the virtual clock from jumping.
struct ClockHold {
  std::string reason;
  /// When it first did, since the run began, and how much time passed at real speed in all.
  Duration started{};
  Duration length{};
};

/// What came of playing one scenario under one seed.
struct RunRecord {
  std::string scenario;
  std::string description;
  std::string file;
  std::uint64_t seed = 0;

  /// Those that were begun.
  std::vector<StepRecord> steps;
  std::vector<Failure> failures;
  /// These did not fail the run.
  std::set<Remark> notes;
  /// The scenario has expected these findings, which are given by the text that would allow them. No report has them.
  std::set<Remark> expected_findings;
  std::vector<Requirement> requirements;
  /// Why a driver's check could not apply; empty if it did, and for a scenario.
  std::string skipped;
  /// How often each probe was reached.
  std::map<std::string, std::uint64_t> probes;
  std::uint64_t faults_struck = 0;

  /// What chaos added, each as "before step N: ...".
  std::vector<std::string> chaos_faults;
  /// For a failure that needs its seed: the command that plays it again and, under chaos, a plain scenario that
  /// fails in the same way.
  std::string replay_command;
  std::string reproduction;
  /// Under faults, the signs by which failures are grouped; empty for any other run.
  std::string cause;
  /// Its rank among the runs of one seed under `--every-fault`.
  std::uint64_t order = 0;

  /// It dealt with real programs, so its seed does not decide all that happened.
  bool live = false;
  bool on_wall_clock = false;
  std::vector<ClockHold> holds;
  Duration virtual_time{};
  Duration wall_time{};
  /// Only if it was asked for.
  std::optional<RunDetail> detail;

  bool passed() const { return failures.empty(); }
};

}  // namespace fauxlet::reports
