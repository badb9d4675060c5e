#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// The pods that have no node yet, and when each is next worth an attempt.
///
/// A pod from `pop` is in its caller's hands, and comes again only after `release`. Before that, the caller may
/// say what the pod waits for; otherwise it waits for a change of itself or of a claim of its own.
class PodQueue {
 public:
  /// How many pods of one shape a change wakes. Each of them that then moves on wakes one more.
  static constexpr std::size_t kWakeBatch = 8;

  /// `on_ready` is told when `pop` has something to return.
  PodQueue(Executor& executor, Callback on_ready);
  PodQueue(const PodQueue&) = delete;
  PodQueue& operator=(const PodQueue&) = delete;
  ~PodQueue() = default;

  /// Adds the pod, or takes note of its new version.
  void update(const kube::Pod& pod);
  void remove(const std::string& uid);
  bool contains(const std::string& uid) const { return entries_.contains(uid); }

  /// The pod of the highest priority that is due, the oldest first; or none.
  kube::Pod pop();
  /// Takes a pod in hand that need not be due. False if it is backing off, or is in hand already; it then comes again.
  bool take(const std::string& uid);
  // These four do nothing for a pod that has been removed.
  /// Waits for one of the obstacles to change, on `only_node` unless that is empty; at most five minutes.
  void park(const std::string& uid, const std::string& shape, Obstacles obstacles, const std::string& only_node);
  /// Waits from one to ten seconds, whatever changes.
  void back_off(const std::string& uid);
  /// For a pod that no longer waits for what it was last parked for.
  void move_on(const std::string& uid);
  void release(const std::string& uid);

  /// `node` is empty if the change may matter on any node.
  void wake(Obstacles changed, std::string_view node);
  void wake_users_of(const kube::Key& claim);
  void wake_pod(const std::string& uid);

 private:
  struct Entry {
    kube::Pod pod;
    std::int64_t priority = 0;
    std::uint64_t arrival = 0;
    std::vector<kube::Key> claims;
    bool due = false;
    bool in_hand = false;
    bool backing_off = false;
    int errors = 0;
    /// The group that it is parked in, or was woken from.
    std::string shape;
    Timer timer;
  };
  struct Precedes {
    bool operator()(const Entry* left, const Entry* right) const;
  };
  using Line = std::set<Entry*, Precedes>;
  struct Group {
    Line parked;
    Obstacles obstacles;
    std::string only_node;
  };

  Entry* find(const std::string& uid);
  void activate(Entry& entry);
  void unpark(Entry& entry);
  void leave_group(Entry& entry);
  void index_claims(Entry& entry, const std::vector<std::string>& names);

  Executor& executor_;
  Callback on_ready_;
  std::map<std::string, Entry> entries_;
  Line ready_;
  std::map<std::string, Group> groups_;
  std::map<kube::Key, Line> claim_users_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace fauxlet::fakes::scheduler
