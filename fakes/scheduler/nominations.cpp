#include "fakes/scheduler/nominations.hpp"

#include <algorithm>
#include <utility>

#include "fakes/scheduler/eviction.hpp"

namespace fauxlet::fakes::scheduler {

void Nominations::add(std::shared_ptr<const PodProfile> pod, Nomination nomination) {
  const std::string uid = pod->pod.uid();
  cluster_.place(pod, nomination.node);
  lowest_priority_ = promises_.empty() ? pod->priority : std::min(lowest_priority_, pod->priority);
  promises_[uid] = {std::move(pod), std::move(nomination)};
}

std::string Nominations::node_of(const std::string& pod_uid) const {
  const auto found = promises_.find(pod_uid);
  return found == promises_.end() ? "" : found->second.nomination.node;
}

bool Nominations::awaits_victims(const PodProfile& pod) const {
  const auto found = promises_.find(pod.pod.uid());
  const NodeState* node = found == promises_.end() ? nullptr : cluster_.node(found->second.nomination.node);
  if (node == nullptr) return false;
  // The watch may not show the deletions yet, and a restart forgets the victims.
  return std::ranges::any_of(node->pods, [&](const PodProfile* other) {
    return std::ranges::count(found->second.nomination.victims, other->pod.uid(), &kube::Object::uid) > 0 ||
           (other->priority < pod.priority && is_being_preempted(other->pod));
  });
}

void Nominations::step_aside_for(const PodProfile& pod) {
  if (const auto own = promises_.find(pod.pod.uid()); own != promises_.end()) aside_.push_back(own->second);
  if (lowest_priority_ < pod.priority) {
    for (const auto& [uid, promised] : promises_) {
      if (promised.pod->priority < pod.priority) aside_.push_back(promised);
    }
  }
  for (const Promised& promised : aside_) cluster_.remove(promised.pod->pod.uid());
}

void Nominations::step_back() {
  for (const Promised& promised : std::exchange(aside_, {})) cluster_.place(promised.pod, promised.nomination.node);
}

}  // namespace fauxlet::fakes::scheduler
