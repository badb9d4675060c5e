#include "sim/clock/live_pace.hpp"

namespace fauxlet::sim {

Subscription LivePace::keep_busy() {
  kept_busy();
  Subscription work = Subscription::open();
  busy_.push_back(work.token());
  return work;
}

bool LivePace::kept_busy() {
  if (std::erase_if(busy_, [](const Subscription::Token& work) { return !work.active(); }) > 0) note_activity();
  return !busy_.empty();
}

}  // namespace fauxlet::sim
