#pragma once

#include <map>
#include <optional>
#include <string>

#include "fakes/controllers/common/catalog.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::controllers {

using kube::ApiResult;
using kube::Key;
using kube::Object;
using kube::Outcome;

/// What the controllers of one manager share.
struct Context {
  Platform& platform;
  Executor& executor;
  kube::Client& api;
  Catalog& caches;
  Time started;

  /// How long until a loop that began with the manager, and runs every `period`, next comes round.
  Duration until_tick(Duration period) const { return period - (executor.now() - started) % period; }
};

/// A queue of keys and a function that reconciles one. Constructors subscribe to the caches.
class Controller {
 public:
  /// `name` is the source of its Events.
  Controller(Context& context, const std::string& name, int workers)
      : context(context),
        executor(context.executor),
        api(context.api),
        events(executor, api, name, ""),
        queue(executor, {.name = name, .workers = workers}, [this](const Key& key) { return reconcile(key); }) {}
  virtual ~Controller() = default;

  /// For when the caches are filled.
  void start() { queue.start(); }

 protected:
  virtual Task<Outcome> reconcile(Key key) = 0;

  /// Queues the key at a deadline, in place of its last one. None calls it off, so that a run need not wait for it.
  void set_deadline(const Key& key, std::optional<Duration> left, Wait why = Wait::Deadline) {
    if (left) {
      deadlines_[key] = executor.after(*left, why, [this, key] { queue.add(key); });
    } else {
      deadlines_.erase(key);
    }
  }

  Context& context;
  Executor& executor;
  kube::Client& api;
  kube::EventRecorder events;
  kube::WorkQueue queue;

 private:
  std::map<Key, Timer> deadlines_;
};

}  // namespace fauxlet::fakes::controllers
