#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {

struct FoundScenarios {
  std::vector<Scenario> scenarios;
  /// The first fault of each faulty file.
  std::vector<InputError> errors;
};

/// Reads the scenarios in these files, and beneath these folders in the order of their paths. In a folder, files of
/// other kinds are passed over. Each is given `programs`, as by `with_programs`.
FoundScenarios find_scenarios(const std::vector<std::string>& paths, const std::vector<System>& systems,
                              const Json& programs = {});

}  // namespace fauxlet::sim
