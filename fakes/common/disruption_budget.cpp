#include "fakes/common/disruption_budget.hpp"

#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes {

const kube::Resource kDisruptionBudgets{"policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget", true};

bool budget_covers(const kube::Object& budget, const kube::Object& pod) {
  return budget.ns() == pod.ns() && kube::LabelSelector::from_json(budget.spec()["selector"]).matches(pod.labels());
}

void set_disruption_condition(Json& status, Time now) {
  const bool allowed = status["disruptionsAllowed"].integer() > 0;
  const Json condition = Json::map({{"type", "DisruptionAllowed"},
                                    {"status", allowed ? "True" : "False"},
                                    {"reason", allowed ? "SufficientPods" : "InsufficientPods"},
                                    {"message", ""},
                                    {"observedGeneration", status["observedGeneration"]}});
  kube::set_condition(status, condition, now);
}

}  // namespace fauxlet::fakes
