#pragma once

#include "sim/import/excerpt.hpp"

namespace fauxlet::sim::importing {

/// A scenario's `cluster`, `drivers` and `devicePlugins`.
Json setting_of(const Excerpt& excerpt);

}  // namespace fauxlet::sim::importing
