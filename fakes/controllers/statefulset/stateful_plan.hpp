#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fakes/controllers/statefulset/steady_pods.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// The number that ends the name of one of the set's pods; none if the name is not of that form.
std::optional<std::int64_t> ordinal_of(const kube::Object& set, const kube::Object& pod);
std::int64_t first_ordinal(const kube::Object& set);
/// False for a pod that the set is scaling away.
bool is_within_replicas(const kube::Object& set, std::int64_t ordinal);
/// How many pods a rollout may replace at once.
std::int64_t most_unavailable(const kube::Object& set);
const std::string& revision_name_of(const kube::Pod& pod);

/// The ControllerRevisions that a set's pods are moving from and to, which may be one.
struct StatefulRevisions {
  kube::Object current;
  kube::Object update;
};

/// One pass over a StatefulSet, to be carried out in this order.
struct StatefulPlan {
  std::vector<kube::Pod> create;
  /// Pods whose labels and claims are to be checked.
  std::vector<kube::Pod> maintain;
  std::vector<kube::Pod> remove;
  /// Pods that need no further look, if their labels and claims are in order.
  std::vector<kube::Pod> serving;
  Json status;
  /// When a pod will have been ready for `minReadySeconds`.
  std::optional<Duration> recheck;
};

/// `pods` are those that are not steady.
StatefulPlan plan_stateful_set(const kube::Object& set, const StatefulRevisions& revisions, const SteadyPods& steady,
                               const std::vector<kube::Object>& pods, Time now);

/// Gives a pod the labels that follow from its name.
void set_identity_labels(kube::Pod& pod, std::int64_t ordinal);

}  // namespace fauxlet::fakes::controllers
