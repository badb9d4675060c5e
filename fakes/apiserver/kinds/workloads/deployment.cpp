#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void default_replicated_spec(Json& spec) {
  default_pod_template(spec);
  default_if_absent(spec, "replicas", 1);
}

void check_replicated_spec(const Part& spec, const Json& old_spec, WriteContext& context) {
  check_selected_template(spec, old_spec, context, "invalid label selector");
  check_lasting_workload(spec, "ReplicaSet");
}

void drop_gated_counts(Json& workload) {
  edit_member(workload, "status", [](Json& status) { erase_members(status, {"terminatingReplicas"}); });
}

void check_deployment_strategy(const Part& strategy) {
  const std::string& type = strategy["type"].str();
  const Part rolling = strategy["rollingUpdate"];
  if (type == "Recreate") {
    if (rolling.present()) rolling.forbidden("may not be specified when strategy `type` is 'Recreate'");
    return;
  }
  if (type != "RollingUpdate") return strategy.not_supported(strategy.json(), {"Recreate", "RollingUpdate"});
  const Part unavailable = rolling["maxUnavailable"];
  const bool takes_down = check_pod_budget(unavailable) != 0;
  const bool surges = check_pod_budget(rolling["maxSurge"]) != 0;
  if (!takes_down && !surges) unavailable.invalid("may not be 0 when `maxSurge` is 0");
  check_at_most_all_pods(unavailable);
}

class DeploymentRules final : public StandardRules {
 public:
  DeploymentRules() : StandardRules({.has_generation = true}) {}

  void set_defaults(Json& deployment, const Json& old, const Features& /*features*/) const override {
    if (keeps_spec(deployment, old)) return;
    Json& spec = deployment.edit("spec");
    default_replicated_spec(spec);
    default_if_absent(spec, "revisionHistoryLimit", 10);
    default_if_absent(spec, "progressDeadlineSeconds", 600);
    Json& strategy = spec.edit("strategy");
    default_if_zero(strategy, "type", "RollingUpdate");
    if (strategy["type"] != "RollingUpdate") return;
    default_if_absent(strategy.edit("rollingUpdate"), "maxUnavailable", "25%");
    default_if_absent(strategy.edit("rollingUpdate"), "maxSurge", "25%");
  }

  void prepare_status_update(Json& deployment, const Json& old, WriteContext& /*context*/) const override {
    restore_metadata(deployment, old, {"labels"});
    drop_gated_counts(deployment);
  }

 private:
  void prepare(Json& deployment, const Json& /*old*/, WriteContext& /*context*/) const override {
    drop_gated_template_fields(deployment);
  }

  // Annotations count, since they are copied to its ReplicaSets.
  bool is_new_generation(const Json& deployment, const Json& old) const override {
    return deployment["spec"] != old["spec"] || deployment["metadata"]["annotations"] != old["metadata"]["annotations"];
  }

  void check(const Part& deployment, const Json& old, WriteContext& context) const override {
    if (keeps_spec(deployment.json(), old)) return;
    const Part spec = deployment["spec"];
    check_replicated_spec(spec, old["spec"], context);
    check_deployment_strategy(spec["strategy"]);
    const Part deadline = spec["progressDeadlineSeconds"];
    deadline.non_negative();
    if (deadline.integer() <= spec["minReadySeconds"].integer())
      deadline.invalid("must be greater than minReadySeconds");
  }

  void check_status(const Part& deployment, const Json& old, WriteContext& /*context*/) const override {
    check_replica_counts(deployment);
    check_collision_count(deployment["status"], old["status"]);
  }
};

class ReplicaSetRules final : public StandardRules {
 public:
  ReplicaSetRules() : StandardRules({.has_generation = true, .selectable_fields = {"status.replicas"}}) {}

  void set_defaults(Json& replica_set, const Json& old, const Features& /*features*/) const override {
    if (!keeps_spec(replica_set, old)) default_replicated_spec(replica_set.edit("spec"));
  }

  void prepare_status_update(Json& replica_set, const Json& /*old*/, WriteContext& /*context*/) const override {
    drop_gated_counts(replica_set);
  }

 private:
  void prepare(Json& replica_set, const Json& /*old*/, WriteContext& /*context*/) const override {
    drop_gated_template_fields(replica_set);
  }

  void check(const Part& replica_set, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(replica_set.json(), old)) check_replicated_spec(replica_set["spec"], old["spec"], context);
  }

  void check_status(const Part& replica_set, const Json& /*old*/, WriteContext& /*context*/) const override {
    check_replica_counts(replica_set);
  }
};

}  // namespace

const KindRules& deployment_rules() {
  static const DeploymentRules rules;
  return rules;
}

const KindRules& replica_set_rules() {
  static const ReplicaSetRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
