#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Writes into a ValidatingAdmissionPolicy's status how its expressions fit the types of its objects, once a
/// generation.
class PolicyTypeChecker : public Controller {
 public:
  explicit PolicyTypeChecker(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& policies_;
};

}  // namespace fauxlet::fakes::controllers
