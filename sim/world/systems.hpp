#pragma once

#include <vector>

#include "fauxlet/system.hpp"

namespace fauxlet::sim {

/// What `install` offers: these, and then the production code of src/.
std::vector<System> systems_with(std::vector<System> own);

}  // namespace fauxlet::sim
