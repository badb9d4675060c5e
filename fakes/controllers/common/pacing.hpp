#pragma once

#include <algorithm>

#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::controllers {

/// Gives the pause before a pass over this many objects. It grows with them, so that the number of passes does not.
inline Duration pause_for(std::size_t objects) {
  constexpr std::size_t kLargestUnpaced = 16;
  return objects <= kLargestUnpaced ? 0s : std::min<Duration>(500us * static_cast<Duration::rep>(objects), 2s);
}

inline void add_after_pause(kube::WorkQueue& queue, const kube::Key& key, Duration pause) {
  pause == 0s ? queue.add(key) : queue.add_after(key, pause, Wait::Work);
}

}  // namespace fauxlet::fakes::controllers
