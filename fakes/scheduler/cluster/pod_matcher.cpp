#include "fakes/scheduler/cluster/pod_matcher.hpp"

#include <algorithm>
#include <string_view>

namespace fauxlet::fakes::scheduler {

namespace {

/// The API server adds these requirements when it creates a pod, but older ones did not.
void require_owners_labels(Json& selector, const Json& keys, std::string_view relation, const Json& labels) {
  for (const Json& key : keys.items()) {
    const Json& value = labels[key.str()];
    if (selector.is_null() || value.is_null() || !selector["matchExpressions"].item_with("key", key.str()).is_null()) {
      continue;
    }
    selector.edit("matchExpressions")
        .push(Json::map({{"key", key}, {"operator", relation}, {"values", Json::list({value})}}));
  }
}

}  // namespace

PodMatcher::PodMatcher(const Json& term, const kube::Pod& owner)
    : namespace_selector_(kube::LabelSelector::from_json(term["namespaceSelector"])), namespaces_(term["namespaces"]) {
  Json selector = term["labelSelector"];
  require_owners_labels(selector, term["matchLabelKeys"], "In", owner.labels());
  require_owners_labels(selector, term["mismatchLabelKeys"], "NotIn", owner.labels());
  selector_ = kube::LabelSelector::from_json(selector);
  if (namespaces_.empty() && !term.has("namespaceSelector")) namespaces_.push(owner.ns());
  id_ = Json::list({selector, namespaces_, term["namespaceSelector"]}).dump();
}

bool PodMatcher::matches(const kube::Pod& pod, const NamespaceLabels& namespaces) const {
  if (!selector_.matches(pod.labels())) return false;
  if (std::ranges::any_of(namespaces_.items(), [&](const Json& name) { return name == pod.ns(); })) return true;
  const auto found = namespaces.find(pod.ns());
  return namespace_selector_.matches(found == namespaces.end() ? Json() : found->second);
}

}  // namespace fauxlet::fakes::scheduler
