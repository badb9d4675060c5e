#pragma once

#include <vector>

#include "fauxlet/system.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// What a scenario takes from the scenarios that it includes, and from those that they include.
struct Included {
  /// Each comes after those that it includes, and only once.
  std::vector<Field> scenarios;
  /// Their cluster, plugins, programs, `allows` and `always`, with paths as seen from the including file.
  Json settings;
};

/// Throws InputError.
Included read_includes(const Field& scenario, const std::vector<System>& systems);

/// The scenario with these settings added. Maps are merged and its own values win; lists at the top are joined.
Json with_settings(const Json& scenario, const Json& settings);

}  // namespace fauxlet::sim
