#pragma once

#include <string>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::controllers::module {

/// The page for `/metrics`. It is made afresh for each scrape, so no series outlives its Module.
std::string gauges_of(const std::vector<kube::Object>& modules);

}  // namespace fauxlet::controllers::module
