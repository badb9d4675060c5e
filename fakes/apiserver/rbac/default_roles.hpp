#pragma once

#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// The roles and bindings that every cluster has, but for those of the controllers. Aggregated roles are filled in.
std::vector<Json> default_roles_and_bindings();

}  // namespace fauxlet::fakes::apiserver
