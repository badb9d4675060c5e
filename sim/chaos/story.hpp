#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "sim/chaos/plan.hpp"

namespace fauxlet::sim {

/// Follows a run under faults, and tells when they struck and what the programs did from then on.
class Story {
 public:
  /// The plan must outlive it.
  explicit Story(const Plan& plan) : plan_(plan) {}

  void observe(const TraceEntry& entry);

  /// True if a fault of the plan has struck; the scenario's own do not count.
  bool struck() const { return struck_; }
  bool saw_program_fail() const { return program_failed_; }
  std::vector<std::string> lines() const;

 private:
  struct Line {
    Duration time{};
    std::string text;
    std::size_t times = 1;
  };

  void tell_fault(Duration time, std::string text);
  void tell(Duration time, std::string text);
  std::string name_of(const ComponentId& component) const;

  const Plan& plan_;
  bool struck_ = false;
  bool program_failed_ = false;
  ComponentId victim_;
  std::map<ComponentId, std::string> programs_;
  std::vector<Line> lines_;
  std::size_t left_out_ = 0;
};

}  // namespace fauxlet::sim
