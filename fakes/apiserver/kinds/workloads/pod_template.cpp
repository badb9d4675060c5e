#include "fakes/apiserver/kinds/workloads/pod_template.hpp"

#include <fmt/format.h>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

std::int64_t percentage_in(const std::string& text) {
  return text.ends_with('%') ? parse_integer(text.substr(0, text.size() - 1)).value_or(0) : 0;
}

}  // namespace

void default_pod_template(Json& spec) {
  if (!spec["template"].has("spec")) spec.set_at({"template", "spec"}, Json::map());
  edit_member(spec, "template", [](Json& pod) { edit_member(pod, "spec", default_pod_spec); });
}

void drop_gated_template_fields(Json& workload) {
  edit_member(workload, "spec", [](Json& spec) {
    edit_member(spec, "template", [](Json& pod) { edit_member(pod, "spec", drop_gated_pod_fields); });
  });
}

void check_pod_template(const Part& spec, const Json& old_spec, WriteContext& context) {
  const Part pod = spec["template"];
  const Json& metadata = pod.json()["metadata"];
  const Part selector = spec["selector"];
  if (!old_spec.is_null()) selector.unchanged_from(old_spec["selector"]);
  if (check_label_selector(selector) && !kube::LabelSelector::from_json(selector.json()).matches(metadata["labels"])) {
    pod["metadata"]["labels"].invalid("`selector` does not match template `labels`");
  }
  if (!pod.json().shares(old_spec["template"])) check_template_of_pod(pod, context);
}

void check_selected_template(const Part& spec, const Json& old_spec, WriteContext& context,
                             std::string_view complaint) {
  const Part selector = spec["selector"];
  if (!selector.present()) selector.required();
  if (check_label_selector(selector)) return check_pod_template(spec, old_spec, context);
  selector.invalid(std::string(complaint));
}

void check_template_of_pod(const Part& pod, WriteContext& context) {
  const Json& metadata = pod.json()["metadata"];
  check_labels(pod["labels"].holding(metadata["labels"]));
  check_annotations(pod["annotations"].holding(metadata["annotations"]));
  const Part pod_spec = pod["spec"];
  check_pod_spec(pod_spec);
  check_pod_annotations(pod["annotations"].holding(metadata["annotations"]), pod_spec.json());
  check_profiles_agree(pod_spec, metadata["annotations"]);
  if (pod_spec.has("ephemeralContainers"))
    pod_spec["ephemeralContainers"].forbidden("ephemeral containers not allowed in pod template");
  warn_of_pod_spec(pod_spec, context.warnings);
}

void check_lasting_workload(const Part& spec, std::string_view kind) {
  const Part selector = spec["selector"];
  if (selector.present() && selector.empty() && kind != "ReplicationController")
    selector.invalid(fmt::format("empty selector is invalid for {}",
                                 kind == "DaemonSet" || kind == "StatefulSet" ? to_lower(kind) : "deployment"));
  const Part pod_spec = spec["template"]["spec"];
  pod_spec["restartPolicy"].one_of({"Always"});
  if (pod_spec.has("activeDeadlineSeconds")) {
    pod_spec["activeDeadlineSeconds"].forbidden(fmt::format("activeDeadlineSeconds in {} is not Supported", kind));
  }
  for (const std::string_view count : {"replicas", "minReadySeconds", "revisionHistoryLimit"})
    spec[count].non_negative();
}

std::int64_t check_pod_budget(const Part& budget) {
  budget.non_negative();
  if (!budget.json().is_string()) return budget.integer();
  budget.must_be(formats::percent);
  return percentage_in(budget.str());
}

void check_at_most_all_pods(const Part& budget) {
  if (percentage_in(budget.str()) > 100) budget.invalid("must not be greater than 100%");
}

void check_counts(const Part& status) {
  for (const auto& [name, value] : status.json().members()) {
    if (value.is_int()) status[name].non_negative();
  }
}

void check_collision_count(const Part& status, const Json& old_status) {
  const Part count = status["collisionCount"];
  if (const Json& before = old_status["collisionCount"];
      !before.is_null() && (!count.present() || count.integer() < before.integer()))
    count.invalid(count.integer(), "cannot be decremented");
}

void check_replica_counts(const Part& workload) {
  const Part status = workload["status"];
  const std::string& kind = workload.json()["kind"].str();
  check_counts(status);
  for (const std::string_view count :
       {"updatedReplicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas"}) {
    const bool exists = count != (kind == "Deployment" ? "fullyLabeledReplicas" : "updatedReplicas");
    if (exists && status[count].integer() > status["replicas"].integer())
      status[count].invalid(status[count].integer(), "cannot be greater than status.replicas");
  }
  if (status["availableReplicas"].integer() > status["readyReplicas"].integer()) {
    status["availableReplicas"].invalid("cannot be greater than readyReplicas");
  }
}

}  // namespace fauxlet::fakes::apiserver
