#pragma once

#include <cstdint>
#include <vector>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Keeps the status of each PodDisruptionBudget, by which evictions and preemption go.
class DisruptionController : public Controller {
 public:
  explicit DisruptionController(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  /// How many pods the controllers of these pods want.
  Task<ApiResult<std::int64_t>> wanted_replicas(Object budget, std::vector<Object> pods);
  /// The evicted pods of the status whose deletion has not shown yet. Sets the deadline for giving up on them.
  Json still_disrupted(const Object& budget);

  kube::Informer& budgets_;
  kube::Informer& pods_;
  kube::Informer& replica_sets_;
};

}  // namespace fauxlet::fakes::controllers
