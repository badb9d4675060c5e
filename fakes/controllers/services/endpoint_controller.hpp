#pragma once

#include <vector>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Lists the pods that a Service selects in its Endpoints and EndpointSlices. Its keys name Services.
class EndpointController : public Controller {
 public:
  explicit EndpointController(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  void consider_services_of(const Object& pod);
  Task<ApiResult<>> bring_about(const kube::Informer& cache, Object wanted);

  kube::Informer& services_;
  kube::Informer& pods_;
  kube::Informer& endpoints_;
  kube::Informer& slices_;
};

}  // namespace fauxlet::fakes::controllers
