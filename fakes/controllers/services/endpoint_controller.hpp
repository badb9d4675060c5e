#pragma once

#include <vector>

#include "fakes/common/service_index.hpp"
#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/services/backends.hpp"

namespace fauxlet::fakes::controllers {

extern const kube::Resource kEndpoints;

/// Lists the pods that a Service selects in its Endpoints and EndpointSlices. Its keys name Services.
class EndpointController : public Controller {
 public:
  explicit EndpointController(Context& context);

  /// Takes a Service, or Endpoints that may be left of one.
  static bool is_concerned_with(const Object& object);

 private:
  Task<Outcome> reconcile(Key key) override;
  void consider_services_of(const Object& pod);
  void wake(const Key& service);
  Task<ApiResult<>> bring_about(const kube::Informer& cache, Object wanted);

  kube::Informer& services_;
  kube::Informer& pods_;
  kube::Informer& endpoints_;
  kube::Informer& slices_;
  ServiceIndex service_index_;
  Backends backends_;
};

}  // namespace fauxlet::fakes::controllers
