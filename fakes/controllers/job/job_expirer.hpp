#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Deletes a Job, and its pods first, `ttlSecondsAfterFinished` after it has ended.
class JobExpirer : public Controller {
 public:
  explicit JobExpirer(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& jobs_;
};

}  // namespace fauxlet::fakes::controllers
