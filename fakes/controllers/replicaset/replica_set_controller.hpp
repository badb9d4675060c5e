#pragma once

#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/common/expendable.hpp"
#include "fakes/controllers/common/family.hpp"
#include "fakes/controllers/common/pod_control.hpp"

namespace fauxlet::fakes::controllers {

class ReplicaSetController : public Controller {
 public:
  explicit ReplicaSetController(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<>> resize(Object replica_set, const std::vector<kube::Pod>& active);
  Crowding crowding_around(const Object& replica_set);

  kube::Informer& replica_sets_;
  PodControl control_;
  Family pods_;
};

}  // namespace fauxlet::fakes::controllers
