#include "fakes/controllers/statefulset/steady_pods.hpp"

#include <limits>
#include <utility>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/statefulset/stateful_plan.hpp"

namespace fauxlet::fakes::controllers {

SteadyPods::SteadyPods(Object set, kube::Informer& cache) : set_(std::move(set)) {
  for (const Object& pod : cache.controlled_by(set_.uid())) open_.insert(pod.name());
}

std::int64_t SteadyPods::count_at(const Object& revision) const {
  const auto found = by_revision_.find(revision.name());
  return found == by_revision_.end() ? 0 : std::ssize(found->second);
}

std::int64_t SteadyPods::next_unsteady(std::int64_t ordinal) const {
  return pods_.contains(ordinal) ? *edges_.upper_bound(ordinal) : ordinal;
}

void SteadyPods::reopen(const Object& pod) {
  open_.insert(pod.name());
  if (const std::optional<std::int64_t> ordinal = ordinal_of(set_, pod)) reopen_at(*ordinal);
}

std::vector<Object> SteadyPods::begin_pass(const Object& update_revision, const kube::Informer& cache) {
  // Pods are scaled away from above the replicas, and then from below their first ordinal.
  if (!pods_.empty() && !is_within_replicas(set_, pods_.rbegin()->first)) reopen_at(pods_.rbegin()->first);
  if (const auto wanted = pods_.lower_bound(first_ordinal(set_)); wanted != pods_.begin())
    reopen_at(std::prev(wanted)->first);
  for (const auto& [revision, ordinals] : by_revision_) {
    if (revision == update_revision.name()) continue;
    for (std::int64_t left = most_unavailable(set_); left > 0 && !ordinals.empty(); --left)
      reopen_at(*ordinals.rbegin());
  }

  std::vector<Object> pods;
  std::erase_if(open_, [&](const std::string& name) {
    Object pod = cache.get({set_.ns(), name});
    if (!pod.controlled_by(set_)) return true;
    pods.push_back(std::move(pod));
    return false;
  });
  return pods;
}

void SteadyPods::settle(const kube::Pod& pod) {
  const std::optional<std::int64_t> ordinal = ordinal_of(set_, pod);
  if (!ordinal || *ordinal == std::numeric_limits<std::int64_t>::max() || !pods_.emplace(*ordinal, pod).second) return;
  open_.erase(pod.name());
  by_revision_[revision_name_of(pod)].insert(*ordinal);
  flip(*ordinal);
}

void SteadyPods::reopen_at(std::int64_t ordinal) {
  const auto steady = pods_.extract(ordinal);
  if (steady.empty()) return;
  open_.insert(steady.mapped().name());
  by_revision_[revision_name_of(steady.mapped())].erase(ordinal);
  flip(ordinal);
}

void SteadyPods::flip(std::int64_t ordinal) {
  for (const std::int64_t edge : {ordinal, ordinal + 1}) {
    if (edges_.erase(edge) == 0) edges_.insert(edge);
  }
}

}  // namespace fauxlet::fakes::controllers
