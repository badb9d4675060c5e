#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/filters.hpp"
#include "fakes/scheduler/placement/decision.hpp"
#include "fakes/scheduler/placement/placer.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes::scheduler {

/// A pod that is ready for an attempt.
struct Candidate {
  std::shared_ptr<const PodProfile> profile;
  Applicant applicant;
};

/// Places the pods one after another, each beside those before it, and refuses them all unless `least` find room.
/// Gives one decision for each, and leaves the cluster as it finds it. A claim that several of them share has the
/// same allocation in each of their placements.
std::vector<Result<Placement, Refusal>> place_gang(Cluster& cluster, Placer& placer,
                                                   const std::vector<Candidate>& members, std::int64_t least, Time now);

}  // namespace fauxlet::fakes::scheduler
