#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task_scope.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::kube {

/// Writes Events in the background and forgives failures. A repeated event raises the count of the first, and
/// repeats beyond a burst of 25 are written once in five minutes.
class EventRecorder {
 public:
  /// `host` is the node, or empty.
  EventRecorder(Executor& executor, Client& client, std::string component, std::string host);
  EventRecorder(const EventRecorder&) = delete;
  EventRecorder& operator=(const EventRecorder&) = delete;
  ~EventRecorder() = default;

  void normal(const Object& about, std::string_view reason, std::string message);
  void warning(const Object& about, std::string_view reason, std::string message);
  /// `type` is "Normal" or "Warning"; `field_path` reads "spec.containers{main}", or is empty.
  void record(const Object& about, std::string_view field_path, std::string_view type, std::string_view reason,
              std::string message);

 private:
  struct Series {
    Key key;
    std::int64_t count = 0;
    Time first;
    Time written;
  };

  Task<> write(Object event);
  void forget_old_series();

  Executor& executor_;
  Client& client_;
  std::string component_;
  std::string host_;
  std::unordered_map<std::uint64_t, Series> series_;
  std::deque<std::uint64_t> series_by_age_;
  /// The instant in the name of the newest Event. No two names share one.
  Time last_named_;
  TaskScope writes_;
};

}  // namespace fauxlet::kube
