#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "fauxlet/kube/selectors.hpp"

// The two kinds of the core group that hold the template of a pod.
namespace fauxlet::fakes::apiserver {
namespace {

class ReplicationControllerRules final : public StandardRules {
 public:
  ReplicationControllerRules() : StandardRules({.has_generation = true, .selectable_fields = {"status.replicas"}}) {}

  void set_defaults(Json& controller, const Json& old, const Features& /*features*/) const override {
    if (const Json labels = controller.at({"spec", "template", "metadata", "labels"}); !labels.empty()) {
      if (controller["spec"]["selector"].empty()) controller.set_at({"spec", "selector"}, labels);
      if (controller["metadata"]["labels"].empty()) controller.set_at({"metadata", "labels"}, labels);
    }
    if (keeps_spec(controller, old)) return;
    Json& spec = controller.edit("spec");
    default_if_absent(spec, "replicas", 1);
    if (spec.has("template")) default_pod_template(spec);
  }

  bool orphans_by_default() const override { return true; }

 private:
  void prepare(Json& controller, const Json& /*old*/, WriteContext& /*context*/) const override {
    drop_gated_template_fields(controller);
  }

  void check(const Part& controller, const Json& old, WriteContext& context) const override {
    if (keeps_spec(controller.json(), old)) return;
    const Part spec = controller["spec"];
    spec["selector"].require();
    const Part pod = spec["template"];
    if (!pod.present()) {
      pod.required();
      return check_counts(spec);
    }
    const Part labels = pod["metadata"]["labels"];
    if (!kube::has_labels(labels.json(), spec.json()["selector"]))
      labels.invalid("`selector` does not match template `labels`");
    check_template_of_pod(pod, context);
    check_lasting_workload(spec, "ReplicationController");
  }

  void check_status(const Part& controller, const Json& /*old*/, WriteContext& /*context*/) const override {
    check_replica_counts(controller);
  }
};

class PodTemplateRules final : public StandardRules {
 public:
  PodTemplateRules() : StandardRules({.has_generation = true, .returns_deleted_object = true}) {}

  void set_defaults(Json& holder, const Json& /*old*/, const Features& /*features*/) const override {
    default_pod_template(holder);
  }

 private:
  void prepare(Json& holder, const Json& /*old*/, WriteContext& /*context*/) const override {
    edit_member(holder, "template", [](Json& pod) { edit_member(pod, "spec", drop_gated_pod_fields); });
  }

  bool is_new_generation(const Json& holder, const Json& old) const override {
    return holder["template"] != old["template"];
  }

  void check(const Part& holder, const Json& /*old*/, WriteContext& context) const override {
    check_template_of_pod(holder["template"], context);
  }
};

}  // namespace

const KindRules& replication_controller_rules() {
  static const ReplicationControllerRules rules;
  return rules;
}

const KindRules& pod_template_rules() {
  static const PodTemplateRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
