#pragma once

#include <functional>
#include <map>
#include <string>

#include "fakes/platform/features.hpp"
#include "fakes/scheduler/claim_cache.hpp"
#include "fakes/scheduler/placement/decision.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/mutex.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::fakes::scheduler {

/// The scheduler's writes to claims. Each rides out conflicts and lost replies, and when it ends the cache knows
/// whether it took effect.
class ClaimWriter {
 public:
  ClaimWriter(const Features& features, Executor& executor, kube::Client& api, ClaimCache& cache);

  /// Writes the plan's allocation, if it has one, and reserves the claim for the pod.
  Task<Result<>> reserve(ClaimPlan plan, kube::Pod pod);
  Task<Result<>> unreserve(kube::ResourceClaim claim, kube::Pod pod);
  /// Takes the allocation back, unless the claim has changed since it was read.
  Task<Result<>> deallocate(kube::ResourceClaim claim);

  Task<Result<kube::ResourceClaim>> create(kube::ResourceClaim claim);
  /// Deletes the claim in spite of its allocation.
  Task<Result<>> discard(kube::ResourceClaim claim);

 private:
  /// The write that brings an edited claim to the server, named for messages; none if `purpose` is empty.
  struct Step {
    std::string purpose;
    bool of_status = false;
  };
  using Edit = std::function<Result<Step>(kube::ResourceClaim&)>;

  Result<Step> edit_to_reserve(kube::ResourceClaim& claim, const ClaimPlan& plan, const kube::Pod& pod) const;
  Task<Result<>> edit_in_turn(kube::ResourceClaim claim, Edit edit);
  Task<Result<>> edit_until_done(kube::ResourceClaim claim, Edit edit);

  bool stamps_allocations_;
  Executor& executor_;
  kube::Client& api_;
  ClaimCache& cache_;
  /// The claims being written: pods that share one would only conflict with each other.
  std::map<kube::Key, Mutex> turns_;
};

}  // namespace fauxlet::fakes::scheduler
