#include "sim/live/event_expiry.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "fauxlet/core/waiting.hpp"
#include "sim/live/saved_state.hpp"
#include "sim/world/world.hpp"

namespace fauxlet::sim {
namespace {

constexpr Duration kSweepPeriod = 1min;
constexpr std::size_t kSweepsInLifetime = 1h / kSweepPeriod;

}  // namespace

Task<> expire_events(World& world, std::size_t most) {
  // The newest Event's version at each of the last sweeps, since an Event's own times are whatever its writer says.
  std::deque<std::int64_t> marks(kSweepsInLifetime, 0);
  for (;;) {
    co_await sleep(world.executor(), kSweepPeriod, Wait::Periodic);
    std::vector<kube::Object> events = world.api_server().peek_all(kube::kEvents);
    std::ranges::sort(events, std::greater<>(), version_of);
    marks.push_back(events.empty() ? 0 : version_of(events.front()));
    const std::int64_t expired = marks.front();
    marks.pop_front();

    for (; !events.empty() && (events.size() > most || version_of(events.back()) <= expired); events.pop_back()) {
      const kube::Request removal{.verb = kube::Verb::Delete, .resource = kube::kEvents, .key = events.back().key()};
      const kube::User user = kube::User::privileged("system:apiserver");
      // One that cannot be removed now is tried again in the next sweep.
      static_cast<void>(co_await world.api_server().handle(removal, user));
    }
  }
}

}  // namespace fauxlet::sim
