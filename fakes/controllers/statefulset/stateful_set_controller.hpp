#pragma once

#include <map>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/common/family.hpp"
#include "fakes/controllers/common/revision_history.hpp"
#include "fakes/controllers/statefulset/stateful_claims.hpp"
#include "fakes/controllers/statefulset/stateful_plan.hpp"

namespace fauxlet::fakes::controllers {

/// Pods and claims have fixed names, so a pass over a stale cache can only repeat a request that is then refused.
class StatefulSetController : public Controller {
 public:
  explicit StatefulSetController(Context& context);

 private:
  using Action = Task<Result<>> (StatefulSetController::*)(Object set, kube::Pod pod);

  void reopen(const Object& pod);
  bool is_in_order(const Object& set, const kube::Pod& pod) const;
  Task<Outcome> reconcile(Key key) override;
  Task<Result<>> carry_out(Object set, StatefulPlan plan);
  Task<Result<>> for_each(Object set, std::vector<kube::Pod> pods, Action action);
  Task<Result<>> create(Object set, kube::Pod pod);
  Task<Result<>> maintain(Object set, kube::Pod pod);
  Task<Result<>> remove(Object set, kube::Pod pod);
  void record(const Object& set, std::string_view verb, const kube::Pod& pod, const Result<>& outcome);

  kube::Informer& sets_;
  kube::Informer& pods_;
  Family family_;
  RevisionHistory history_;
  StatefulClaims claims_;
  std::map<Key, SteadyPods> steady_;
};

}  // namespace fauxlet::fakes::controllers
