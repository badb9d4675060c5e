#include <fmt/format.h>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/pod/strategy.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_annotations_of_pod(const Part& pod, const Json& old) {
  const Part annotations = pod["metadata"]["annotations"];
  const Json& before = old["metadata"]["annotations"];
  if (annotations.json().shares(before) && keeps_spec(pod.json(), old)) return;
  check_pod_annotations(annotations, pod.json()["spec"]);
  if (pod.json()["spec"].has("resourceClaims") && annotations.has(kMirrorPodAnnotation))
    pod.errors().forbidden(FieldPath("[]"), "static pods do not support resource claims");
  if (old.is_null()) return check_profiles_agree(pod["spec"], annotations.json());
  check_pod_annotations_change(annotations, before);
}

class PodRules final : public StandardRules {
 public:
  PodRules()
      : StandardRules({.has_generation = true,
                       .returns_deleted_object = true,
                       .selectable_fields = {"spec.nodeName", "spec.restartPolicy", "spec.schedulerName",
                                             "spec.serviceAccountName", "spec.hostNetwork", "status.phase",
                                             "status.podIP", "status.nominatedNodeName"}}) {}

  void set_defaults(Json& pod, const Json& old, const Features& /*features*/) const override {
    if (!keeps_spec(pod, old)) default_spec_of_pod(pod.edit("spec"));
  }

  void prepare_status_update(Json& pod, const Json& old, WriteContext& context) const override {
    restore_metadata(pod, old, {"ownerReferences"});
    prepare_pod_status(pod.edit("status"), old["status"], context.features());
  }

  std::optional<std::int64_t> grace_period(const Json& object, std::optional<std::int64_t> requested) const override {
    const kube::Pod pod{kube::Object(object)};
    // No kubelet has anything to stop.
    if (pod.node_name().empty() || pod.finished()) return 0;
    const std::int64_t seconds = requested.value_or(pod.spec()["terminationGracePeriodSeconds"].integer());
    return seconds < 0 ? 1 : seconds;
  }

  std::string field_value(const Json& pod, std::string_view field) const override {
    if (field == "spec.nodeName") return pod["spec"]["nodeName"].str();
    if (field == "spec.hostNetwork") return pod["spec"]["hostNetwork"].boolean() ? "true" : "false";
    return KindRules::field_value(pod, field);
  }

 private:
  void prepare(Json& pod, const Json& old, WriteContext& context) const override {
    if (!keeps_spec(pod, old)) edit_member(pod, "spec", drop_gated_pod_fields);
    if (old.is_null()) prepare_new_pod(pod, context.executor().now());
  }

  void check(const Part& pod, const Json& old, WriteContext& context) const override {
    check_annotations_of_pod(pod, old);
    if (keeps_spec(pod.json(), old)) return;
    const Part spec = pod["spec"];
    check_pod_spec(spec);
    check_spec_of_pod(spec, pod["metadata"]["name"].str());
    if (!old.is_null()) return check_pod_spec_change(spec, old["spec"]);

    if (spec.has("ephemeralContainers")) spec["ephemeralContainers"].forbidden("cannot be set on create");
    if (spec.has("nodeName") && spec.has("schedulingGates"))
      spec["nodeName"].forbidden("cannot be set until all schedulingGates have been cleared");
    if (const Faults faults = formats::dns_label(pod["metadata"]["name"].str()); !faults.empty()) {
      context.warnings.push_back(
          fmt::format("metadata.name: this is used in the Pod's hostname, which can result in surprising behavior; a "
                      "DNS label is recommended: [{}]",
                      join(faults, " ")));
    }
    warn_of_pod_spec(spec, context.warnings);
  }

  void check_status(const Part& pod, const Json& old, WriteContext& context) const override {
    check_annotations_of_pod(pod, old);
    check_pod_status(pod["status"], old["status"], old["spec"], context.features().minor_version());
  }
};

}  // namespace

const KindRules& pod_rules() {
  static const PodRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
