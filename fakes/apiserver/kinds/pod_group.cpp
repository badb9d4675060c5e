#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// `group` is the spec of a PodGroup, or a Workload's template for one.
void prepare_group(Json& group, const WriteContext& context) {
  if (releases::kDropsPodGroupPriority.in(context.features()))
    return erase_members(group, {"disruptionMode", "priority", "priorityClassName"});
  if (group.has("priorityClassName") || group["disruptionMode"].has("all")) {
    context.platform.record(
        NotModelled{"a PodGroup's priority and disruptionMode have no effect: its pods are preempted one by one"});
  }
}

void check_group(const Part& group) {
  const Part policy = group["schedulingPolicy"];
  if (policy.has("basic") == policy.has("gang")) {
    policy.invalid(policy.has("gang") ? "{basic, gang}" : "", policy.has("gang")
                                                                  ? "must specify exactly one of: `basic`, `gang`"
                                                                  : "must specify one of: `basic`, `gang`");
  }
  if (const Part least = policy["gang"]["minCount"]; policy.has("gang") && least.integer() < 1) {
    least.integer() == 0 ? least.required() : least.invalid("must be greater than or equal to 1");
  }
  check_claim_entries(group["resourceClaims"]);
  group["resourceClaims"].at_most_items(4);
}

Json fixed_part_of_group(Json group, const Features& features) {
  if (releases::kGangSizeMayChange.in(features)) group.erase_at({"schedulingPolicy", "gang", "minCount"});
  return group;
}

class PodGroupRules final : public StandardRules {
 public:
  PodGroupRules() : StandardRules({.returns_deleted_object = true}) {}

  void set_defaults(Json& group, const Json& /*old*/, const Features& features) const override {
    if (releases::kDefaultsDisruptionMode.in(features) && !group["spec"].has("disruptionMode"))
      group.set_at({"spec", "disruptionMode", "single"}, Json::map());
  }

  void prepare_status_update(Json& group, const Json& old, WriteContext& /*context*/) const override {
    restore_metadata(group, old, {"labels", "annotations", "finalizers", "ownerReferences"});
  }

 private:
  void prepare(Json& group, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(group, old)) edit_member(group, "spec", [&](Json& spec) { prepare_group(spec, context); });
    if (old.is_null() && !group["metadata"]["finalizers"].contains(kPodGroupFinalizer))
      group.edit_at({"metadata", "finalizers"}).push(kPodGroupFinalizer);
  }

  void check(const Part& group, const Json& old, WriteContext& context) const override {
    const Part spec = group["spec"];
    check_group(spec);
    if (old.is_null()) return;
    const Json now = fixed_part_of_group(spec.json(), context.features());
    const Json before = fixed_part_of_group(old["spec"], context.features());
    for (const std::string_view field : {"disruptionMode", "podGroupTemplateRef", "priority", "priorityClassName",
                                         "resourceClaims", "schedulingPolicy", "workloadRef"}) {
      if (now[field] != before[field]) spec[field].invalid("field is immutable");
    }
  }

  void check_status(const Part& group, const Json& old, WriteContext& /*context*/) const override {
    check_conditions(group["status"]["conditions"]);
    check_claim_statuses(group["status"]["resourceClaimStatuses"], old["spec"]["resourceClaims"]);
  }
};

class WorkloadRules final : public StandardRules {
 public:
  WorkloadRules() : StandardRules({}) {}

 private:
  void prepare(Json& workload, const Json& old, WriteContext& context) const override {
    if (keeps_spec(workload, old)) return;
    edit_member(workload, "spec", [&](Json& spec) {
      edit_each(spec, "podGroupTemplates", [&](Json& group) { prepare_group(group, context); });
    });
  }

  void check(const Part& workload, const Json& old, WriteContext& context) const override {
    const Part groups = workload["spec"]["podGroupTemplates"];
    groups.require();
    groups.at_most_items(8);
    groups.unique("name");
    for (const Part group : groups.items()) {
      group["name"].require(formats::dns_label);
      check_group(group);
    }
    if (old.is_null()) return;
    workload["spec"]["controllerRef"].unchanged_from(old["spec"]["controllerRef"]);
    const auto fixed_templates = [&](Json spec) {
      edit_each(spec, "podGroupTemplates", [&](Json& each) { each = fixed_part_of_group(each, context.features()); });
      return spec["podGroupTemplates"];
    };
    if (fixed_templates(workload.json()["spec"]) != fixed_templates(old["spec"])) groups.invalid("field is immutable");
  }
};

}  // namespace

const KindRules& pod_group_rules() {
  static const PodGroupRules rules;
  return rules;
}

const KindRules& workload_rules() {
  static const WorkloadRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
