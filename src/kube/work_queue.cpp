#include "fauxlet/kube/work_queue.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fauxlet::kube {

Outcome Outcome::again_after(Duration delay, Wait why) {
  Outcome outcome;
  outcome.again = delay;
  outcome.why = why;
  return outcome;
}

Duration BackOff::after(int failures) const {
  Duration delay = first;
  for (int doubled = 1; doubled < failures && delay < longest; ++doubled) delay *= 2;
  return std::min(delay, longest);
}

WorkQueue::WorkQueue(Executor& executor, Options options, Reconciler reconciler)
    : executor_(executor), options_(std::move(options)), reconciler_(std::move(reconciler)), tasks_(executor) {}

void WorkQueue::start() {
  started_ = true;
  for (std::size_t i = 0; i < line_.size(); ++i) start_worker();
}

void WorkQueue::add(const Key& key) {
  Entry& entry = entries_[key];
  if (std::exchange(entry.waiting, true) || entry.running) return;
  line_.push_back(key);
  start_worker();
}

void WorkQueue::add_after(const Key& key, Duration delay, Wait why) {
  Entry& entry = entries_[key];
  const Time due = executor_.now() + delay;
  if (entry.timer.active() && entry.due <= due) return;
  entry.due = due;
  entry.timer = executor_.after(delay, why, [this, key] { add(key); });
}

void WorkQueue::follow(Informer& informer) {
  followed_.push_back(
      informer.subscribe([this](const Object& before, const Object& after) { add((after ? after : before).key()); }));
}

void WorkQueue::follow_owned(Informer& informer, const Resource& owner) {
  followed_.push_back(informer.subscribe([this, owner](const Object& before, const Object& after) {
    for (const Object* object : {&before, &after}) {
      const Json& reference = object->controller();
      if (reference["kind"] != owner.kind || reference["apiVersion"] != owner.api_version()) continue;
      add({owner.namespaced ? object->ns() : "", reference["name"].str()});
    }
  }));
}

void WorkQueue::start_worker() {
  if (!started_ || workers_ >= options_.workers) return;
  ++workers_;
  tasks_.spawn(work());
}

Task<> WorkQueue::work() {
  while (!line_.empty()) {
    const Key key = std::move(line_.front());
    line_.pop_front();
    Entry& entry = entries_[key];
    entry.waiting = false;
    entry.running = true;
    const Outcome outcome = co_await reconciler_(key);
    finish(key, outcome);
  }
  --workers_;
}

void WorkQueue::finish(const Key& key, const Outcome& outcome) {
  const auto place = entries_.find(key);
  Entry& entry = place->second;
  entry.running = false;
  entry.failures = outcome.failure ? entry.failures + 1 : 0;
  if (outcome.failure) {
    executor_.log(fmt::format("{} {}: {}", options_.name, key.str(), *outcome.failure));
    // The first few retries mend a stale read at once, so they count as work under way.
    const Duration delay = options_.back_off.after(entry.failures);
    add_after(key, delay, entry.failures <= 4 && delay < 100ms ? Wait::Work : Wait::Retry);
  } else if (outcome.again) {
    add_after(key, *outcome.again, outcome.why);
  }

  if (entry.waiting) {
    line_.push_back(key);
  } else if (!entry.timer.active()) {
    entries_.erase(place);
  }
}

}  // namespace fauxlet::kube
