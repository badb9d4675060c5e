#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Lets a deleted PodGroup go, and its claims with it, once none of its pods can run any more. Its keys name groups.
class PodGroupProtector : public Controller {
 public:
  PodGroupProtector(Context& context, const kube::Resource& groups);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& pods_;
  kube::Informer& groups_;
};

}  // namespace fauxlet::fakes::controllers
