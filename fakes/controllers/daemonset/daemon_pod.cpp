#include "fakes/controllers/daemonset/daemon_pod.hpp"

#include <algorithm>
#include <utility>

#include "fakes/controllers/common/pod_control.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kGenerationLabel = "pod-template-generation";
constexpr std::string_view kRequiredAffinity = "requiredDuringSchedulingIgnoredDuringExecution";

void tolerate(Json& tolerations, std::string_view trouble, std::string_view effect) {
  const Json wanted =
      Json::map({{"key", "node.kubernetes.io/" + std::string(trouble)}, {"operator", "Exists"}, {"effect", effect}});
  for (Json& toleration : tolerations.edit_items()) {
    Json timeless = toleration;
    timeless.erase("tolerationSeconds");
    if (timeless == wanted) toleration = wanted;
  }
  if (!tolerations.contains(wanted)) tolerations.push(wanted);
}

Json daemon_tolerations(const kube::Pod& pod) {
  Json tolerations = pod.tolerations();
  for (const char* trouble : {"not-ready", "unreachable"}) tolerate(tolerations, trouble, "NoExecute");
  for (const char* trouble : {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"}) {
    tolerate(tolerations, trouble, "NoSchedule");
  }
  if (pod.host_network()) tolerate(tolerations, "network-unavailable", "NoSchedule");
  return tolerations;
}

}  // namespace

DaemonPod::DaemonPod(const Object& daemon_set, std::string hash)
    : pod_(pod_from_template(daemon_set)),
      hash_(std::move(hash)),
      generation_(daemon_set.annotations()["deprecated.daemonset.template.generation"].str()) {
  Json tolerations = daemon_tolerations(pod_);
  pod_.edit().set_at({"spec", "tolerations"}, std::move(tolerations));
  pod_.set_label(kRevisionHashLabel, hash_);
  if (!generation_.empty()) pod_.set_label(kGenerationLabel, generation_);
}

bool DaemonPod::selects(const kube::Node& node) const {
  return (pod_.node_name().empty() || pod_.node_name() == node.name()) && node.suits_pod_spec(pod_.spec());
}

bool DaemonPod::belongs_on(const kube::Node& node) const {
  return selects(node) && node.barring_taint(pod_.tolerations()).is_null();
}

bool DaemonPod::may_stay_on(const kube::Node& node) const {
  return selects(node) && std::ranges::all_of(node.taints(), [&](const Json& taint) {
           return taint["effect"] != "NoExecute" || kube::any_tolerates(pod_.tolerations(), taint);
         });
}

bool DaemonPod::is_current(const kube::Pod& pod) const {
  return pod.labels()[kRevisionHashLabel] == hash_ || pod.labels()[kGenerationLabel] == generation_;
}

kube::Pod DaemonPod::for_node(std::string_view node) const {
  kube::Pod pod = pod_;
  pod.edit().set_at({"spec", "affinity", "nodeAffinity", kRequiredAffinity}, kube::selector_for_node(node));
  return pod;
}

const std::string& target_node(const kube::Pod& pod) {
  if (!pod.node_name().empty()) return pod.node_name();
  for (const Json& term : pod.spec().at({"affinity", "nodeAffinity", kRequiredAffinity, "nodeSelectorTerms"}).items()) {
    const Json& field = term["matchFields"].item_with("key", "metadata.name");
    if (field["operator"] == "In" && field["values"].size() == 1) return field["values"].item(0).str();
  }
  return pod.node_name();
}

}  // namespace fauxlet::fakes::controllers
