#include <algorithm>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kTemplateGeneration = "deprecated.daemonset.template.generation";

std::int64_t template_generation(const Json& daemon_set) {
  // Bounded, so that counting on from a user's number cannot overflow.
  return std::clamp<std::int64_t>(
      parse_integer(daemon_set["metadata"]["annotations"][kTemplateGeneration].str()).value_or(1), 1, INT64_MAX / 2);
}

void check_daemon_strategy(const Part& strategy) {
  const std::string& type = strategy["type"].str();
  if (type == "OnDelete") return;
  if (type != "RollingUpdate") return strategy.not_supported(strategy.json(), {"RollingUpdate", "OnDelete"});
  const Part unavailable = strategy["rollingUpdate"]["maxUnavailable"];
  const Part surge = strategy["rollingUpdate"]["maxSurge"];
  const bool takes_down = check_pod_budget(unavailable) != 0;
  const bool surges = check_pod_budget(surge) != 0;
  check_at_most_all_pods(unavailable);
  check_at_most_all_pods(surge);
  if (takes_down && surges) surge.invalid("may not be set when maxUnavailable is non-zero");
  if (!takes_down && !surges) unavailable.required("cannot be 0 when maxSurge is 0");
}

class DaemonSetRules final : public StandardRules {
 public:
  DaemonSetRules() : StandardRules({.has_generation = true}) {}

  void set_defaults(Json& daemon_set, const Json& old, const Features& /*features*/) const override {
    if (keeps_spec(daemon_set, old)) return;
    Json& spec = daemon_set.edit("spec");
    default_pod_template(spec);
    default_if_absent(spec, "revisionHistoryLimit", 10);
    Json& strategy = spec.edit("updateStrategy");
    default_if_zero(strategy, "type", "RollingUpdate");
    if (strategy["type"] != "RollingUpdate") return;
    default_if_absent(strategy.edit("rollingUpdate"), "maxUnavailable", 1);
    default_if_absent(strategy.edit("rollingUpdate"), "maxSurge", 0);
  }

  void prepare_status_update(Json& daemon_set, const Json& old, WriteContext& /*context*/) const override {
    const Json::Path generation = {"metadata", "annotations", kTemplateGeneration};
    if (daemon_set.at(generation) != old.at(generation)) daemon_set.set_at(generation, old.at(generation));
  }

 private:
  void prepare(Json& daemon_set, const Json& old, WriteContext& /*context*/) const override {
    drop_gated_template_fields(daemon_set);
    const bool new_template = daemon_set["spec"]["template"] != old["spec"]["template"];
    const std::int64_t generation =
        old.is_null() ? template_generation(daemon_set) : template_generation(old) + (new_template ? 1 : 0);
    daemon_set.set_at({"metadata", "annotations", kTemplateGeneration}, std::to_string(generation));
  }

  void check(const Part& daemon_set, const Json& old, WriteContext& context) const override {
    if (keeps_spec(daemon_set.json(), old)) return;
    const Part spec = daemon_set["spec"];
    check_pod_template(spec, old["spec"], context);
    check_lasting_workload(spec, "DaemonSet");
    check_daemon_strategy(spec["updateStrategy"]);
  }

  void check_status(const Part& daemon_set, const Json& old, WriteContext& /*context*/) const override {
    check_counts(daemon_set["status"]);
    check_collision_count(daemon_set["status"], old["status"]);
  }
};

class ControllerRevisionRules final : public StandardRules {
 public:
  ControllerRevisionRules() : StandardRules({}) {}

 private:
  void check(const Part& revision, const Json& old, WriteContext& /*context*/) const override {
    revision["revision"].non_negative();
    const Part data = revision["data"];
    if (!old.is_null()) return data.unchanged_from(old["data"]);
    if (!data.json().is_map()) data.required(data.present() ? "data must be a valid JSON object" : "data is mandatory");
  }
};

}  // namespace

const KindRules& daemon_set_rules() {
  static const DaemonSetRules rules;
  return rules;
}

const KindRules& controller_revision_rules() {
  static const ControllerRevisionRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
