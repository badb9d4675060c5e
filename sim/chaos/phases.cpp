#include "sim/chaos/phases.hpp"

namespace fauxlet::sim {

bool only_waits(const Step& step) { return step.verb == "expect" || step.verb == "wait"; }

std::vector<Phase> phases_of(const Scenario& scenario) {
  std::vector<Phase> phases;
  for (std::size_t index = scenario.included_steps; index < scenario.steps.size(); ++index) {
    if (phases.empty() || (only_waits(scenario.steps[index - 1]) && !only_waits(scenario.steps[index])))
      phases.push_back({index});
    phases.back().end = index + 1;
  }
  return phases;
}

}  // namespace fauxlet::sim
