#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/task_scope.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::kube {

/// How a pass over one key ended. An error converts to a failure, which is retried with back-off.
struct Outcome {
  Outcome() = default;
  Outcome(Error error) : failure(std::move(error.message)) {}
  Outcome(const ApiError& error) : failure(error.message) {}
  /// Done, or the result's failure.
  template <class T, class E>
  Outcome(const Result<T, E>& result) {
    if (!result) failure = result.error().message;
  }

  static Outcome done() { return {}; }
  static Outcome again_after(Duration delay, Wait why);

  std::optional<std::string> failure;
  std::optional<Duration> again;
  Wait why = Wait::Deadline;
};

/// Brings the world in line with the object that the key names, which may be gone.
using Reconciler = std::function<Task<Outcome>(Key)>;

/// Doubles from `first` up to `longest`.
struct BackOff {
  Duration first = 5ms;
  Duration longest = 1000s;

  /// The delay after this many failures in a row, counted from 1.
  Duration after(int failures) const;
};

/// Calls a reconciler for each key that is added: never twice at once for one key, and once more if the key was
/// added again meanwhile. Destroying it cancels the passes that are under way.
class WorkQueue {
 public:
  struct Options {
    /// For the log.
    std::string name;
    int workers = 1;
    BackOff back_off;
  };

  /// Keys wait until `start`, which is for when the caches have synced.
  WorkQueue(Executor& executor, Options options, Reconciler reconciler);
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  ~WorkQueue() = default;

  void start();
  void add(const Key& key);
  /// Of several pending delays for one key, the shortest counts.
  void add_after(const Key& key, Duration delay, Wait why);

  /// Adds the key of every object that changes.
  void follow(Informer& informer);
  /// Adds the key of the controlling owner, if it is an `owner`, of every object that changes.
  void follow_owned(Informer& informer, const Resource& owner);

 private:
  struct Entry {
    bool waiting = false;
    bool running = false;
    int failures = 0;
    Timer timer;
    Time due;
  };

  void start_worker();
  Task<> work();
  void finish(const Key& key, const Outcome& outcome);

  Executor& executor_;
  Options options_;
  Reconciler reconciler_;
  std::map<Key, Entry> entries_;
  std::deque<Key> line_;
  int workers_ = 0;
  bool started_ = false;
  std::vector<Subscription> followed_;
  TaskScope tasks_;
};

}  // namespace fauxlet::kube
