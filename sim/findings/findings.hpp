#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "reports/run_record.hpp"
#include "sim/findings/allowances.hpp"
#include "sim/findings/finding.hpp"
#include "sim/views/expectation.hpp"

namespace fauxlet::sim {

class Cluster;

/// Collects the findings and notes of one run, and decides which of them fail it.
class Findings {
 public:
  /// The cluster is asked for only once it has pods, so that what it records while it is made can be heard.
  Findings(Trace& trace, std::vector<Allowance> allowances, std::function<Cluster&()> cluster);
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;
  ~Findings() = default;

  /// Later findings are reported at this place in the scenario.
  void set_place(reports::Place place) { place_ = std::move(place); }
  void allow(Allowance allowance) { allowances_.push_back(std::move(allowance)); }
  void add(Finding finding);
  /// For an expectation that has failed, or has held all through the run.
  void note_judged(const Expectation& expectation);
  /// Records that an expectation has held, since it may accept findings.
  void note_held(const Expectation& expectation);
  /// Makes the finding fail the scenario, unless the flag that this returns is set in the run of some seed. With
  /// `of_sweep`, a run of any other scenario will do as well.
  std::shared_ptr<bool> require(const Finding& finding, reports::Place place, bool of_sweep = false);

  /// Adds the findings that only the end state shows.
  void on_end();

  /// From now on each finding that is not accepted is told to the listener and not kept, those so far included.
  using Listener = std::function<void(const Finding&)>;
  void tell(Listener listener);

  /// Puts the failures, notes and requirements into the record. With `strict`, notes are failures too.
  void conclude(bool strict, reports::RunRecord& record) const;

 private:
  friend class Detector;

  struct Kept {
    Finding finding;
    reports::Place place;
    /// This counts the entries of `held_` that came before the first finding with the same stable part.
    std::size_t held_before = 0;
  };

  bool is_expected(const Kept& kept) const;

  std::vector<Allowance> allowances_;
  std::function<Cluster&()> cluster_;
  std::vector<std::unique_ptr<Detector>> detectors_;
  reports::Place place_;
  std::vector<Kept> kept_;
  std::set<std::string> messages_;
  std::map<std::string, std::size_t> held_before_first_;
  std::vector<Expectation> held_;
  std::vector<std::pair<reports::Requirement, std::shared_ptr<bool>>> requirements_;
  Listener listener_;
  Subscription observation_;
};

/// Gives the failure that reports a finding, with the line that would allow it.
reports::Failure failure_for(const Finding& finding, reports::Place place);

}  // namespace fauxlet::sim
