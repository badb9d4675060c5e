#pragma once

#include <vector>

#include "sim/import/excerpt.hpp"

namespace fauxlet::sim::importing {

/// The steps that bring the situation about.
std::vector<Json> staging_steps(const Excerpt& excerpt);
/// The steps that expect what was seen; never none. Throws InputError if that cannot be brought about.
std::vector<Json> expecting_steps(const Excerpt& excerpt);

}  // namespace fauxlet::sim::importing
