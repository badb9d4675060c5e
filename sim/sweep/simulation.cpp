#include "fauxlet/simulation.hpp"

#include "reports/console.hpp"
#include "reports/requirements.hpp"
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
    auto result = reports::ScenarioResult::of(sim::play(scenario, {.seed = seed}));
    reports::RequirementJudge().judge(result);
    if (!result.passed()) failures += reports::to_text(result, reports::Colour::Off);
  }
  if (!failures.empty()) return Error{failures};
  return {};
}

}  // namespace fauxlet
