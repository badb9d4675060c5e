#pragma once

#include <vector>

#include "sim/import/excerpt.hpp"

namespace fauxlet::sim::importing {

/// The steps that bring the situation about.
std::vector<Json> staging_steps(const Excerpt& excerpt);
/// The steps that expect what was seen.
std::vector<Json> expecting_steps(const Excerpt& excerpt);

/// False for a cause that lies in something that a dump does not hold, such as a plugin's code.
bool can_reproduce(const explain::Cause& cause);

}  // namespace fauxlet::sim::importing
