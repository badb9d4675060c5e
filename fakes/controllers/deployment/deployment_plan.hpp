#pragma once

#include <cstdint>
#include <vector>

#include "fakes/controllers/deployment/lineage.hpp"

namespace fauxlet::fakes::controllers {

struct Resize {
  Replicated replica_set;
  std::int64_t size = 0;
};

/// True if the Deployment's size has changed since its ReplicaSets got theirs.
bool was_rescaled(const Lineage& lineage);

/// Follows the Deployment's size without moving a rollout on, sharing the change out in proportion.
std::vector<Resize> plan_scaling(const Lineage& lineage);

/// The next step of a rollout to the current ReplicaSet, which must exist.
std::vector<Resize> plan_rollout(const Lineage& lineage);

/// The first step of a Recreate rollout.
std::vector<Resize> empty_the_old(const Lineage& lineage);

/// The size that the current ReplicaSet may have now, or may be made with.
std::int64_t room_for_current(const Lineage& lineage);

/// The empty ReplicaSets beyond `revisionHistoryLimit`.
std::vector<Replicated> expired_history(const Lineage& lineage);

}  // namespace fauxlet::fakes::controllers
