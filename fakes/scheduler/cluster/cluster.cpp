#include "fakes/scheduler/cluster/cluster.hpp"

#include <utility>

#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

bool schedules_alike(const kube::Node& left, const kube::Node& right) {
  return left.labels() == right.labels() && left.spec() == right.spec() && left.allocatable() == right.allocatable();
}

}  // namespace

bool Cluster::update_node(const kube::Object& before, const kube::Object& after) {
  if (before && after && schedules_alike(before, after)) return false;
  ++version_;
  NodeState& state = states_[(after ? after : before).name()];
  if (state.node) withdraw(state);
  if (!state.node && after) nodes_.push_back(&state);
  if (!after) std::erase(nodes_, &state);
  state.set_node(after, inventory_.minor_version());
  if (after) enrol(state);
  return true;
}

void Cluster::withdraw(const NodeState& state) {
  census_.forget_answers();
  for (const PodProfile* pod : state.pods) census_.remove(*pod, state);
  std::erase(by_hostname_[state.labels[kHostnameLabel].str()], &state);
}

void Cluster::enrol(const NodeState& state) {
  census_.forget_answers();
  for (const PodProfile* pod : state.pods) census_.add(*pod, state);
  by_hostname_[state.labels[kHostnameLabel].str()].push_back(&state);
}

bool Cluster::update_namespace(const kube::Object& before, const kube::Object& after) {
  if (before.labels() == after.labels()) return false;
  ++version_;
  census_.set_namespace((after ? after : before).name(), after.labels());
  return true;
}

void Cluster::place(std::shared_ptr<const PodProfile> pod, const std::string& node_name) {
  const std::string uid = pod->pod.uid();
  remove(uid);
  ++version_;
  NodeState& state = states_[node_name];
  state.add(*pod);
  storage_.count_user(*pod, 1);
  if (state.node) census_.add(*pod, state);
  placed_.emplace(uid, Placed{std::move(pod), node_name});
}

bool Cluster::remove(const std::string& pod_uid) {
  const auto found = placed_.find(pod_uid);
  if (found == placed_.end()) return false;
  ++version_;
  NodeState& state = states_.at(found->second.node_name);
  state.remove(*found->second.pod);
  storage_.count_user(*found->second.pod, -1);
  if (state.node) census_.remove(*found->second.pod, state);
  placed_.erase(found);
  return true;
}

std::shared_ptr<const PodProfile> Cluster::placed(const std::string& pod_uid) const {
  const auto found = placed_.find(pod_uid);
  return found == placed_.end() ? nullptr : found->second.pod;
}

bool Cluster::is_up_to_date(const kube::Pod& pod) const {
  const auto found = placed_.find(pod.uid());
  return found != placed_.end() && found->second.node_name == pod.node_name() &&
         found->second.pod->still_describes(pod);
}

const NodeState* Cluster::node(std::string_view name) const {
  const auto found = states_.find(name);
  return found != states_.end() && found->second.node ? &found->second : nullptr;
}

std::vector<const NodeState*> Cluster::nodes_with_hostname(const std::string& hostname) const {
  const auto found = by_hostname_.find(hostname);
  return found == by_hostname_.end() ? std::vector<const NodeState*>() : found->second;
}

}  // namespace fauxlet::fakes::scheduler
