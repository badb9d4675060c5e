#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_disruption_budget(const Part& budget, const Json& /*old*/) {
  const Part spec = budget["spec"];
  if (spec.has("minAvailable") && spec.has("maxUnavailable"))
    spec.invalid("minAvailable and maxUnavailable cannot be both set");
  for (const std::string_view bound : {"minAvailable", "maxUnavailable"}) {
    check_pod_budget(spec[bound]);
    check_at_most_all_pods(spec[bound]);
  }
  check_label_selector(spec["selector"]);
  spec["unhealthyPodEvictionPolicy"].one_of_if_present({"AlwaysAllow", "IfHealthyBudget"});
}

void check_disruption_budget_status(const Part& status) {
  check_conditions(status["conditions"]);
  for (const std::string_view count : {"disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods"})
    status[count].non_negative();
}

}  // namespace

const KindRules& disruption_budget_rules() {
  static const PlainRules rules({.name_format = formats::path_segment,
                                 .has_generation = true,
                                 .strict_finalizers = false,
                                 .needs_resource_version = true},
                                {nullptr, check_disruption_budget, check_disruption_budget_status});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
