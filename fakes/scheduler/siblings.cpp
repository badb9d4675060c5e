#include "fakes/scheduler/siblings.hpp"

#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::scheduler {

Siblings::Siblings(kube::Informers& informers)
    : services_(informers.of(kube::kServices)),
      replica_sets_(informers.of(kube::kReplicaSets)),
      following_(services_.subscribe(
          [this](const kube::Object& before, const kube::Object& after) { service_index_.update(before, after); })) {}

Json Siblings::of(const kube::Pod& pod) const {
  Json selector;
  if (const Json& owner = pod.controller(); owner["kind"] == kube::kReplicaSets.kind) {
    selector = replica_sets_.get({pod.ns(), owner["name"].str()}).spec()["selector"];
  } else if (owner["kind"] == kube::kStatefulSets.kind) {
    // The template's labels stand for the set's selector, which spares every cluster a watch.
    Json labels = pod.labels();
    for (const std::string_view own : {kube::kStatefulPodNameLabel, kube::kPodIndexLabel}) labels.erase(own);
    labels.erase("controller-revision-hash");
    selector.set("matchLabels", labels);
  }
  for (const kube::Key& selecting : service_index_.selecting(pod)) {
    const kube::Object service = services_.get(selecting);
    for (const auto& [key, value] : service.spec()["selector"].members()) selector.set_at({"matchLabels", key}, value);
  }
  return selector;
}

}  // namespace fauxlet::fakes::scheduler
