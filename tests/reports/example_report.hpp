#pragma once

#include <string>
#include <utility>

#include "reports/report.hpp"

namespace fauxlet::reports {

inline ScenarioResult passing(const std::string& name, std::uint64_t seed = 0) {
  return ScenarioResult::of({.scenario = name, .file = "./" + name + ".yaml", .seed = seed});
}

inline ScenarioResult failing(const std::string& name, Failure failure, std::uint64_t seed = 0) {
  return ScenarioResult::of(
      {.scenario = name, .file = "./" + name + ".yaml", .seed = seed, .failures = {std::move(failure)}});
}

}  // namespace fauxlet::reports
