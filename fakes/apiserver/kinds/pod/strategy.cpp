#include "fakes/apiserver/kinds/pod/strategy.hpp"

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void narrow_selector(Json& term, std::string_view keys, std::string_view op, const Json& labels) {
  if (!term.has("labelSelector")) return;
  const Json names = term[keys];
  for (const Json& key : names.items()) {
    if (!labels.has(key.str())) continue;
    term.edit_at({"labelSelector", "matchExpressions"})
        .push(Json::map({{"key", key}, {"operator", op}, {"values", Json::list({labels[key.str()]})}}));
  }
}

void apply_label_keys(Json& spec, const Json& labels) {
  const auto narrow = [&](Json& term) {
    narrow_selector(term, "matchLabelKeys", "In", labels);
    narrow_selector(term, "mismatchLabelKeys", "NotIn", labels);
  };
  const auto narrow_all = [&](Json& terms) {
    edit_each(terms, "requiredDuringSchedulingIgnoredDuringExecution", narrow);
    edit_each(terms, "preferredDuringSchedulingIgnoredDuringExecution",
              [&](Json& weighted) { edit_member(weighted, "podAffinityTerm", narrow); });
  };
  edit_member(spec, "affinity", [&](Json& affinity) {
    edit_member(affinity, "podAffinity", narrow_all);
    edit_member(affinity, "podAntiAffinity", narrow_all);
  });
  edit_each(spec, "topologySpreadConstraints", narrow);
}

// The older annotation fills in the field, unless the pod's own profile already says the same.
void apply_app_armor_annotations(Json& spec, const Json& annotations) {
  if (annotations.empty() || is_for_windows(spec)) return;
  const Json usual = spec["securityContext"]["appArmorProfile"];
  edit_containers(spec, [&](Json& container) {
    const Json profile =
        app_armor_profile_named(annotations[std::string(kAppArmorAnnotationPrefix) + container["name"].str()].str());
    const std::string& name = profile["localhostProfile"].str();
    if (profile["type"] == "Localhost" && (name.empty() || trim(name) != name)) return;
    if (!profile.is_null() && profile != usual && !container["securityContext"].has("appArmorProfile"))
      container.set_at({"securityContext", "appArmorProfile"}, profile);
  });
}

void keep_observed_generation(Json& holder, const Json& old_holder) {
  if (holder["observedGeneration"].integer() == 0) copy_member(holder, old_holder, "observedGeneration");
}

// `podIP` is the first of `podIPs`, and counts where they disagree.
void align_pod_ips(Json& status) {
  const Json first = status["podIPs"].item(0)["ip"];
  if (status["podIP"].empty()) {
    if (!first.empty()) status.set("podIP", first);
  } else if (status["podIP"] != first) {
    status.set("podIPs", Json::list({Json::map({{"ip", status["podIP"]}})}));
  }
}

}  // namespace

std::string_view qos_class(const Json& spec) {
  bool any_amount = false;
  bool all_fixed = true;
  const auto weigh = [&](const Json& holder) {
    for (const std::string_view resource : {"cpu", "memory"}) {
      const kube::Quantity request = kube::Quantity::of(holder["resources"]["requests"][resource]);
      const kube::Quantity limit = kube::Quantity::of(holder["resources"]["limits"][resource]);
      any_amount |= !request.is_zero() || !limit.is_zero();
      all_fixed &= !limit.is_zero() && request == limit;
    }
  };
  if (spec.has("resources")) {
    weigh(spec);
  } else {
    for_each_container(spec, weigh);
  }
  if (!any_amount) return "BestEffort";
  return all_fixed ? "Guaranteed" : "Burstable";
}

void prepare_new_pod(Json& pod, Time now) {
  Json status = Json::map({{"phase", "Pending"}, {"qosClass", qos_class(pod["spec"])}});
  if (!pod["spec"]["schedulingGates"].empty()) {
    status.edit("conditions")
        .push(Json::map({{"type", "PodScheduled"},
                         {"status", "False"},
                         {"reason", "SchedulingGated"},
                         {"message", "Scheduling is blocked due to non-empty scheduling gates"},
                         {"lastTransitionTime", format_time(now)}}));
  }
  pod.set("status", std::move(status));
  const Json metadata = pod["metadata"];
  edit_member(pod, "spec", [&](Json& spec) {
    apply_label_keys(spec, metadata["labels"]);
    apply_app_armor_annotations(spec, metadata["annotations"]);
  });
}

void prepare_pod_status(Json& status, const Json& old_status, const Features& features) {
  if (status["qosClass"].empty()) copy_member(status, old_status, "qosClass");
  keep_observed_generation(status, old_status);
  edit_each(status, "conditions", [&](Json& condition) {
    keep_observed_generation(condition, old_status["conditions"].item_with("type", condition["type"].str()));
  });
  align_pod_ips(status);
  if (!features.enabled(Gate::DRAExtendedResource)) erase_members(status, {"extendedResourceClaimStatus"});
  if (features.enabled(Gate::ResourceHealthStatus)) return;
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    edit_each(status, list, [](Json& container) { erase_members(container, {"allocatedResourcesStatus"}); });
  }
}

}  // namespace fauxlet::fakes::apiserver
