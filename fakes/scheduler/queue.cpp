#include "fakes/scheduler/queue.hpp"

#include <utility>

#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr Duration kLongestParking = 5min;
constexpr kube::BackOff kErrorBackOff{.first = 1s, .longest = 10s};

bool asks_the_same(const kube::Pod& left, const kube::Pod& right) {
  return left.spec() == right.spec() && left.labels() == right.labels() &&
         left.status()["resourceClaimStatuses"] == right.status()["resourceClaimStatuses"];
}

}  // namespace

bool PodQueue::Precedes::operator()(const Entry* left, const Entry* right) const {
  return left->priority != right->priority ? left->priority > right->priority : left->arrival < right->arrival;
}

PodQueue::PodQueue(Executor& executor, Callback on_ready) : executor_(executor), on_ready_(std::move(on_ready)) {}

void PodQueue::update(const kube::Pod& pod) {
  const auto [place, added] = entries_.try_emplace(pod.uid());
  Entry& entry = place->second;
  if (added) {
    entry.priority = pod.spec()["priority"].integer();
    entry.arrival = ++arrivals_;
  }
  const bool changed = added || !asks_the_same(entry.pod, pod);
  entry.pod = pod;
  if (!changed) return;
  index_claims(entry, pod.claim_names());
  activate(entry);
}

void PodQueue::remove(const std::string& uid) {
  Entry* entry = find(uid);
  if (entry == nullptr) return;
  ready_.erase(entry);
  index_claims(*entry, {});
  leave_group(*entry);
  entries_.erase(uid);
}

kube::Pod PodQueue::pop() {
  if (ready_.empty()) return {};
  Entry& entry = *ready_.extract(ready_.begin()).value();
  entry.due = false;
  entry.in_hand = true;
  return entry.pod;
}

bool PodQueue::take(const std::string& uid) {
  Entry* entry = find(uid);
  if (entry == nullptr) return false;
  activate(*entry);
  if (ready_.erase(entry) == 0) return false;
  entry->due = false;
  entry->in_hand = true;
  return true;
}

void PodQueue::park(const std::string& uid, const std::string& shape, Obstacles obstacles,
                    const std::string& only_node) {
  Entry* entry = find(uid);
  if (entry == nullptr) return;
  if (entry->shape != shape) leave_group(*entry);
  entry->shape = shape;
  entry->errors = 0;
  Group& group = groups_[shape];
  group.parked.insert(entry);
  group.obstacles.add(obstacles);
  group.only_node = only_node;
  entry->timer = executor_.after(kLongestParking, Wait::Retry, [this, entry] { activate(*entry); });
}

void PodQueue::back_off(const std::string& uid) {
  Entry* entry = find(uid);
  if (entry == nullptr) return;
  leave_group(*entry);
  entry->due = false;
  entry->backing_off = true;
  entry->timer = executor_.after(kErrorBackOff.after(++entry->errors), Wait::Retry, [this, entry] {
    entry->backing_off = false;
    activate(*entry);
  });
}

void PodQueue::move_on(const std::string& uid) {
  if (Entry* entry = find(uid)) leave_group(*entry);
}

void PodQueue::release(const std::string& uid) {
  Entry* entry = find(uid);
  if (entry == nullptr) return;
  entry->in_hand = false;
  if (entry->due) activate(*entry);
}

void PodQueue::wake(Obstacles changed, std::string_view node) {
  std::vector<Entry*> woken;
  for (const auto& [shape, group] : groups_) {
    if (!group.obstacles.overlaps(changed)) continue;
    if (!node.empty() && !group.only_node.empty() && group.only_node != node) continue;
    const std::size_t limit = woken.size() + kWakeBatch;
    for (auto next = group.parked.begin(); next != group.parked.end() && woken.size() < limit; ++next) {
      woken.push_back(*next);
    }
  }
  for (Entry* entry : woken) activate(*entry);
}

void PodQueue::wake_users_of(const kube::Key& claim) {
  const auto users = claim_users_.find(claim);
  if (users == claim_users_.end()) return;
  for (Entry* entry : users->second) activate(*entry);
}

void PodQueue::wake_pod(const std::string& uid) {
  if (Entry* entry = find(uid)) activate(*entry);
}

PodQueue::Entry* PodQueue::find(const std::string& uid) {
  const auto found = entries_.find(uid);
  return found == entries_.end() ? nullptr : &found->second;
}

void PodQueue::activate(Entry& entry) {
  if (entry.backing_off) return;
  unpark(entry);
  entry.timer.cancel();
  entry.due = true;
  if (entry.in_hand) return;
  ready_.insert(&entry);
  on_ready_();
}

void PodQueue::unpark(Entry& entry) {
  const auto group = groups_.find(entry.shape);
  if (group == groups_.end()) return;
  group->second.parked.erase(&entry);
  if (group->second.parked.empty()) groups_.erase(group);
}

void PodQueue::leave_group(Entry& entry) {
  const auto group = groups_.find(entry.shape);
  const bool was_woken = group != groups_.end() && !group->second.parked.contains(&entry);
  if (was_woken) {
    activate(**group->second.parked.begin());
  } else {
    unpark(entry);
  }
  entry.shape.clear();
}

void PodQueue::index_claims(Entry& entry, const std::vector<std::string>& names) {
  for (const kube::Key& claim : std::exchange(entry.claims, {})) {
    const auto users = claim_users_.find(claim);
    users->second.erase(&entry);
    if (users->second.empty()) claim_users_.erase(users);
  }
  for (const std::string& name : names) {
    entry.claims.push_back({entry.pod.ns(), name});
    claim_users_[entry.claims.back()].insert(&entry);
  }
}

}  // namespace fauxlet::fakes::scheduler
