#include "fakes/scheduler/nominations.hpp"

#include <algorithm>
#include <utility>

#include "fakes/scheduler/eviction.hpp"

namespace fauxlet::fakes::scheduler {

void Nominations::add(std::shared_ptr<const PodProfile> pod, Nomination nomination) {
  const std::string uid = pod->pod.uid();
  cluster_.place(pod, nomination.node);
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
  for (auto& [uid, promised] : promises_) {
    promised.aside = promised.pod->priority < pod.priority || uid == pod.pod.uid();
    if (promised.aside) cluster_.remove(uid);
  }
}

void Nominations::step_back() {
  for (auto& [uid, promised] : promises_) {
    if (std::exchange(promised.aside, false)) cluster_.place(promised.pod, promised.nomination.node);
  }
}

}  // namespace fauxlet::fakes::scheduler
