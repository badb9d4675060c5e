#pragma once

#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/common/family.hpp"
#include "fakes/controllers/deployment/deployment_plan.hpp"
#include "fakes/controllers/deployment/deployment_status.hpp"

namespace fauxlet::fakes::controllers {

class DeploymentController : public Controller {
 public:
  explicit DeploymentController(Context& context);

 private:
  void on_pod_ended(const Object& pod);
  bool has_old_pods(const Lineage& lineage);

  // These keep the lineage up with what they write.
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<>> roll_out(Lineage& lineage, DeploymentStatus& status);
  Task<ApiResult<>> refresh_current(Lineage& lineage);
  Task<ApiResult<>> create_current(Lineage& lineage, DeploymentStatus& status);
  Task<ApiResult<>> resize(Lineage& lineage, std::vector<Resize> steps);
  Task<ApiResult<>> prune(std::vector<Replicated> expired);
  Task<ApiResult<>> publish(const Lineage& lineage, Json status);
  void announce(const Lineage& lineage, const Replicated& scaled, std::int64_t former_size);

  kube::Informer& deployments_;
  kube::Informer& replica_sets_;
  kube::Informer& pods_;
  Family family_;
};

}  // namespace fauxlet::fakes::controllers
