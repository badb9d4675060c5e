#include <fmt/format.h>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/storage/checks.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void default_stateful_strategy(Json& strategy, const Features& features) {
  if (strategy["type"].empty()) {
    strategy.set("type", "RollingUpdate");
    default_if_absent(strategy, "rollingUpdate", Json::map());
  }
  if (strategy["type"] != "RollingUpdate" || !strategy.has("rollingUpdate")) return;
  Json& rolling = strategy.edit("rollingUpdate");
  default_if_absent(rolling, "partition", 0);
  if (features.enabled("MaxUnavailableStatefulSet")) {
    default_if_absent(rolling, "maxUnavailable", 1);
  } else {
    rolling.erase("maxUnavailable");
  }
}

void default_claim_template(Json& claim) {
  claim.set("apiVersion", "v1").set("kind", "PersistentVolumeClaim");
  default_volume_claim_spec(claim.edit("spec"));
  default_if_zero(claim.edit("status"), "phase", "Pending");
}

void check_stateful_strategy(const Part& strategy) {
  const Part rolling = strategy["rollingUpdate"];
  if (strategy["type"].str() == "OnDelete") {
    if (rolling.present()) rolling.invalid("only allowed for updateStrategy 'RollingUpdate'");
    return;
  }
  if (strategy["type"].str() != "RollingUpdate") return strategy.invalid("must be 'RollingUpdate' or 'OnDelete'");
  rolling["partition"].non_negative();
  const Part unavailable = rolling["maxUnavailable"];
  if (unavailable.present() && check_pod_budget(unavailable) == 0) unavailable.invalid("cannot be 0");
  check_at_most_all_pods(unavailable);
}

/// The spec with the template as the controller completes it, so that containers may mount the claims.
Json with_completed_template(Json spec) {
  const Json templates = spec["volumeClaimTemplates"];
  Json& pod = spec.edit_at({"template", "spec"});
  erase_members(pod, {"hostname", "subdomain"});
  kube::add_claim_volumes(pod, templates, "");
  return spec;
}

Json lasting_fields(Json spec) {
  erase_members(spec, {"minReadySeconds", "ordinals", "persistentVolumeClaimRetentionPolicy", "replicas",
                       "revisionHistoryLimit", "template", "updateStrategy"});
  return spec;
}

class StatefulSetRules final : public StandardRules {
 public:
  StatefulSetRules() : StandardRules({.name_format = formats::dns_label, .has_generation = true}) {}

  void set_defaults(Json& set, const Json& old, const Features& features) const override {
    if (keeps_spec(set, old)) return;
    Json& spec = set.edit("spec");
    default_pod_template(spec);
    default_if_zero(spec, "podManagementPolicy", "OrderedReady");
    default_if_absent(spec, "replicas", 1);
    default_if_absent(spec, "revisionHistoryLimit", 10);
    default_stateful_strategy(spec.edit("updateStrategy"), features);
    for (const std::string_view occasion : {"whenDeleted", "whenScaled"})
      default_if_zero(spec.edit("persistentVolumeClaimRetentionPolicy"), occasion, "Retain");
    edit_each(spec, "volumeClaimTemplates", default_claim_template);
  }

 private:
  void prepare(Json& set, const Json& /*old*/, WriteContext& /*context*/) const override {
    drop_gated_template_fields(set);
  }

  void check(const Part& set, const Json& old, WriteContext& context) const override {
    if (keeps_spec(set.json(), old)) return;
    const Part spec = set["spec"];
    if (!is_one_of(spec["podManagementPolicy"].str(), {"OrderedReady", "Parallel"}))
      spec["podManagementPolicy"].invalid("must be 'OrderedReady' or 'Parallel'");
    check_stateful_strategy(spec["updateStrategy"]);
    for (const std::string_view occasion : {"whenDeleted", "whenScaled"})
      spec["persistentVolumeClaimRetentionPolicy"][occasion].one_of({"Retain", "Delete"});
    if (old.is_null()) {
      for (const Part claim : spec["volumeClaimTemplates"].items()) check_volume_claim_spec(claim["spec"]);
      spec["serviceName"].must_be_if_set(formats::dns_label);
    }
    spec["ordinals"]["start"].non_negative();
    // Kubernetes only warns of a negative history limit here.
    Json completed = with_completed_template(spec.json());
    completed.erase("revisionHistoryLimit");
    check_selected_template(spec.holding(completed), Json(), context, "");
    check_lasting_workload(spec.holding(completed), "StatefulSet");
    if (old.is_null() || lasting_fields(spec.json()) == lasting_fields(old["spec"])) return;
    spec.forbidden(
        "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', "
        "'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
  }

  void check_status(const Part& set, const Json& old, WriteContext& /*context*/) const override {
    const Part status = set["status"];
    check_counts(status);
    check_collision_count(status, old["status"]);
    const auto at_most = [&](std::string_view count, std::string_view whole) {
      if (status[count].integer() > status[whole].integer())
        status[count].invalid(fmt::format("cannot be greater than status.{}", whole));
    };
    for (const std::string_view count : {"readyReplicas", "currentReplicas", "updatedReplicas", "availableReplicas"})
      at_most(count, "replicas");
    at_most("availableReplicas", "readyReplicas");
  }
};

}  // namespace

const KindRules& stateful_set_rules() {
  static const StatefulSetRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
