#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Lets a deleted VolumeAttributesClass go once no volume and no claim names it.
class AttributesClassProtector : public Controller {
 public:
  explicit AttributesClassProtector(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& classes_;
  kube::Informer& volumes_;
  kube::Informer& claims_;
};

}  // namespace fauxlet::fakes::controllers
