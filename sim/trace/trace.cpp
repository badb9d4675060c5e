#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

Subscription Trace::observe(Observer observer) {
  observers_.remove_if([](const auto& each) { return !each.first.active(); });
  Subscription subscription = Subscription::open();
  observers_.emplace_back(subscription.token(), std::move(observer));
  return subscription;
}

void Trace::add(const TraceEntry& entry) {
  for (const auto& [token, observer] : observers_) {
    if (token.active()) observer(entry);
  }
}

}  // namespace fauxlet::sim
