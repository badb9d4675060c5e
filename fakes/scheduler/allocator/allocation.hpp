#pragma once

#include <string_view>
#include <vector>

#include "fakes/scheduler/allocator/demand.hpp"
#include "fakes/scheduler/allocator/picks.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/random.hpp"

namespace fauxlet::fakes::scheduler {

/// The `status.allocation` of each of the demand's claims. `random` names the shares.
std::vector<Json> to_allocations(const Demand& demand, const std::vector<Pick>& picks, std::string_view node_name,
                                 Random& random);

}  // namespace fauxlet::fakes::scheduler
