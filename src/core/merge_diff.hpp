#pragma once

#include "fauxlet/core/json.hpp"

namespace fauxlet {

/// The JSON merge patch that turns the map `before` into the map `after`. Null counts as an empty map.
Json merge_patch_between(const Json& before, const Json& after);

}  // namespace fauxlet
