#include "fakes/scheduler/siblings.hpp"

#include "fauxlet/kube/selectors.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::scheduler {

Json siblings_of(const kube::Pod& pod, const kube::Informer& services, const kube::Informer& replica_sets) {
  Json selector;
  if (const Json& owner = pod.controller(); owner["kind"] == kube::kReplicaSets.kind) {
    selector = replica_sets.get({pod.ns(), owner["name"].str()}).spec()["selector"];
  } else if (owner["kind"] == kube::kStatefulSets.kind) {
    // The template's labels stand for the set's selector, which spares every cluster a watch.
    Json labels = pod.labels();
    for (const std::string_view own : {kube::kStatefulPodNameLabel, kube::kPodIndexLabel}) labels.erase(own);
    labels.erase("controller-revision-hash");
    selector.set("matchLabels", labels);
  }
  for (const kube::Object& service : services.in_namespace(pod.ns())) {
    const Json& labels = service.spec()["selector"];
    if (!kube::has_labels(pod.labels(), labels)) continue;
    for (const auto& [key, value] : labels.members()) selector.set_at({"matchLabels", key}, value);
  }
  return selector;
}

}  // namespace fauxlet::fakes::scheduler
