#include "fauxlet/simulation.hpp"

#include "reports/console.hpp"
#include "sim/run/play.hpp"
#include "sim/scenario/finder.hpp"
#include "sim/world/systems.hpp"

namespace fauxlet {

Result<> run_scenarios(const std::string& path, const std::vector<System>& own_systems, std::uint64_t seed) {
  const std::vector<System> systems = sim::systems_with(own_systems);
  const sim::FoundScenarios found = sim::find_scenarios({path}, systems);
  if (!found.errors.empty())
    return Error{reports::to_text(found.errors.front().place) + ": " + found.errors.front().message};

  std::string failures;
  for (const sim::Scenario& scenario : found.scenarios) {
    const reports::RunRecord record = sim::play(scenario, {.seed = seed});
    if (!record.passed()) failures += reports::to_text(record, reports::Colour::Off);
  }
  if (!failures.empty()) return Error{failures};
  return {};
}

}  // namespace fauxlet
