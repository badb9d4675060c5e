#pragma once

#include <cstdint>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

extern const kube::Resource kAutoscalers;

/// Does what Kubernetes does with a HorizontalPodAutoscaler while there are no metrics: it keeps the target's replicas
/// between the bounds.
class Autoscaler : public Controller {
 public:
  explicit Autoscaler(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<>> rescale(Object autoscaler, Object scale, std::int64_t replicas);

  kube::Informer& autoscalers_;
};

}  // namespace fauxlet::fakes::controllers
