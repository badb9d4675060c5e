#pragma once

#include <string>
#include <vector>

#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

struct HelmRelease {
  /// An absolute path, or a URL.
  std::string chart;
  std::string name;
  std::string ns;
  /// Each an absolute path or a map; the later wins.
  std::vector<Json> values;
  std::vector<std::string> arguments;
};

/// Renders the chart as its step will, so that later steps may name the kinds that it defines.
void learn_kinds_of_chart(const HelmRelease& release, StepContext& context);

}  // namespace fauxlet::sim
