#pragma once

#include <map>
#include <optional>
#include <string>

#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::kubelet {

/// The waits before restarts or image pulls, by key: 10 s, doubling up to 5 min, forgotten after 10 good minutes.
class BackOffs {
 public:
  /// The length of the wait that began with a failure at `failed`, if it has not ended by `now`.
  std::optional<Duration> pending(const std::string& key, Time failed, Time now) const {
    const auto entry = entries_.find(key);
    if (entry == entries_.end() || entry->second.is_stale(failed)) return std::nullopt;
    const Duration length = kSteps.after(entry->second.count);
    return now - failed < length ? std::optional(length) : std::nullopt;
  }

  /// Makes the next wait longer.
  void lengthen(const std::string& key, Time failed, Time now) {
    Entry& entry = entries_[key];
    entry = {entry.is_stale(failed) ? 1 : entry.count + 1, now};
  }

 private:
  static constexpr kube::BackOff kSteps{10s, 5min};

  struct Entry {
    int count = 0;
    Time lengthened;

    bool is_stale(Time failed) const { return failed - lengthened > 10min; }
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace fauxlet::fakes::kubelet
