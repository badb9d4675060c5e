#include "fakes/controllers/eviction/evictor.hpp"

#include <algorithm>
#include <utility>

#include "fakes/controllers/common/pod_facts.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kEvicted("controllers/pod-evicted", "A pod was deleted for a NoExecute taint of its node or its device");
const Probe kReprieved("controllers/eviction-cancelled", "A taint went before a pod's toleration of it ran out");

}  // namespace

std::optional<Duration> patience(const Json& tolerations, const Json& taint) {
  for (const Json& toleration : tolerations.items()) {
    if (!kube::tolerates(toleration, taint)) continue;
    if (!toleration.has("tolerationSeconds")) return std::nullopt;
    return std::max<Duration>(0s, from_seconds(toleration["tolerationSeconds"].integer()));
  }
  return 0s;
}

Evictor::Evictor(Context& context, Wording wording)
    : Controller(context, wording.controller, 16), pods(context.caches.of(kube::kPods)), wording_(std::move(wording)) {
  pods.on_change([this](const Object& before, const Object& after) {
    if (!countdowns_.empty() && (!after || after.deleting())) countdowns_.erase((after ? after : before).key());
  });
}

void Evictor::consider(const kube::Pod& pod) {
  if (!pod || pod.node_name().empty() || pod.deleting()) return;
  const Key key = pod.key();
  const Time now = executor.now();
  const auto running = countdowns_.find(key);
  const Time noticed = running == countdowns_.end() ? now : running->second.noticed;
  const std::optional<Time> due = eviction_time(pod, noticed);
  if (due) {
    Timer timer;
    if (*due > now) timer = executor.after(*due - now, Wait::Deadline, [this, key] { queue.add(key); });
    countdowns_[key] = {noticed, *due, std::move(timer)};
    if (*due <= now) queue.add(key);
  } else if (running != countdowns_.end()) {
    countdowns_.erase(running);
    executor.reach(kReprieved);
    events.normal(pod, wording_.event_reason,
                  "Cancelling deletion" + (wording_.names_pod ? " of Pod " + key.str() : ""));
  }
}

Task<Outcome> Evictor::reconcile(Key key) {
  if (!countdowns_.contains(key) || countdowns_.at(key).due > executor.now()) co_return Outcome::done();
  const auto live = co_await read_live(api, kube::kPods, key, pods.get(key).uid());
  if (!live || !*live || live->deleting()) co_return live;

  const kube::Pod pod = *live;
  Json status = pod.status();
  set_disruption(status, pod, wording_.condition_reason, wording_.condition_message, executor.now());
  const auto marked = co_await write_status(api, kube::kPods, pod, status);
  if (!marked) co_return unless_gone(marked);
  events.normal(pod, wording_.event_reason, "Marking for deletion" + (wording_.names_pod ? " Pod " + key.str() : ""));
  const auto removed = co_await api.remove(kube::kPods, pod);
  if (removed) executor.reach(kEvicted);
  co_return unless_gone(removed);
}

}  // namespace fauxlet::fakes::controllers
