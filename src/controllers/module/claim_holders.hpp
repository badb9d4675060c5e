#pragma once

#include <set>
#include <string>
#include <vector>

#include "src/controllers/module/context.hpp"

namespace fauxlet::controllers::module {

/// The UIDs of those of the operator's pods that are DRA drivers, and share their node with a pod that holds a claim of
/// theirs. They must stay, since that pod could never be unprepared without them. The cluster's pods and claims are
/// too many to cache, so this is asked only when a plan may remove a driver.
Task<std::set<std::string>> drivers_in_use(FreshReader& reader, std::vector<kube::Pod> pods);

}  // namespace fauxlet::controllers::module
