#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Gives a Service without a selector an EndpointSlice for each subset of the Endpoints that somebody wrote for it.
class EndpointMirror : public Controller {
 public:
  explicit EndpointMirror(Context& context);

  static bool is_mirrored(const Object& endpoints);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& services_;
  kube::Informer& endpoints_;
  kube::Informer& slices_;
};

}  // namespace fauxlet::fakes::controllers
