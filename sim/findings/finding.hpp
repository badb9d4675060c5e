#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fakes/platform/finding_kinds.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

class Expectation;
class Findings;

/// Something that a run shows although no expectation asked about it.
struct Finding {
  const fakes::FindingKind* kind = nullptr;
  std::string message;
  /// A part of the message that is the same under every seed, for `allows` to quote; empty if all of it is.
  std::string stable_part;
  std::vector<std::string> details;
  /// If set, the report explains the way of this pod's devices.
  kube::Object explained_pod;
  /// If set, it tells whether an expectation that has held expects this very fact.
  std::function<bool(const Expectation&)> is_expected_by;
  /// Only an expectation that held after the first such finding can have meant it.
  bool expected_in_hindsight = false;
};

/// Watches one run for findings.
class Detector {
 public:
  explicit Detector(Findings& findings) : findings_(findings) {}
  virtual ~Detector() = default;

  virtual void observe(const TraceEntry& entry) = 0;
  /// Is called when an expectation has held, or has failed.
  virtual void on_judged(const Expectation& /*expectation*/) {}
  /// Is called when the run has settled for good.
  virtual void on_end() {}

 protected:
  void report(Finding finding) const;
  /// Gives the pod as the API server has it now.
  kube::Pod pod_named(const kube::Key& key) const;

 private:
  Findings& findings_;
};

std::unique_ptr<Detector> detect_devices_not_injected(Findings& findings);
std::unique_ptr<Detector> detect_troubled_programs(Findings& findings);
std::unique_ptr<Detector> detect_awaited_eviction(Findings& findings);
std::unique_ptr<Detector> detect_remarks(Findings& findings);

}  // namespace fauxlet::sim
