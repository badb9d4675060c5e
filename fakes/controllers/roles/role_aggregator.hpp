#pragma once

#include <set>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Fills in the rules of a ClusterRole that has an `aggregationRule`.
class RoleAggregator : public Controller {
 public:
  explicit RoleAggregator(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;

  kube::Informer& roles_;
  std::set<Key> aggregates_;
};

}  // namespace fauxlet::fakes::controllers
