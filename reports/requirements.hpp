#pragma once

#include <vector>

#include "reports/report.hpp"

namespace fauxlet::reports {

/// Fails the scenarios of one sweep whose requirements no seed has met.
class RequirementJudge {
 public:
  /// Takes each scenario in turn, with the runs of all its seeds.
  void judge(ScenarioResult& result);
  /// Takes the last scenario after that, and fails it for what no scenario of the sweep has met.
  void finish(ScenarioResult& last);

 private:
  std::vector<Requirement> of_sweep_;
};

/// Judges a report that holds a whole sweep.
void judge_requirements(Report& report);

}  // namespace fauxlet::reports
