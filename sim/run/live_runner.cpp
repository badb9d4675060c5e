// How a runner waits on the wall clock, where what is to come cannot be read off the timers.

#include <algorithm>

#include "sim/live/real_world.hpp"
#include "sim/run/runner.hpp"

namespace fauxlet::sim {
namespace {

/// A file or a signal handler's flag can change without waking the loop.
constexpr Duration kLongestNap = 100ms;
/// What outside programs get to fall quiet, since some never do.
constexpr Duration kLongestUnrest = 10s;
/// What the end state gets to come right. A kubelet looks for claims that it has missed once a minute.
constexpr Duration kSettlingTime = 90s;
/// From the end of a pod's grace period until a kubelet has removed it.
constexpr Duration kRemovalTime = 2s;

/// The time by which the pods that are terminating should be gone.
Time end_of_terminations(Cluster& cluster) {
  Time end;
  for (const kube::Pod pod : cluster.objects().peek_all(kube::kPods)) {
    Machine* machine = pod.deleting() ? cluster.machine(pod.node_name()) : nullptr;
    if (machine == nullptr || !machine->kubelet().running()) continue;
    end = std::max(end, parse_time(pod.metadata()["deletionTimestamp"].str()).value_or(end) + kRemovalTime);
  }
  return end;
}

}  // namespace

bool Runner::step_live(Time limit) {
  if (interrupted_ && interrupted_())
    throw reports::Failure{.code = std::string(kInterruptedCode), .message = "the run was stopped"};
  const Time start = now();
  if (start >= limit) return false;
  loop_.step(std::min(limit, start + kLongestNap));
  return true;
}

void Runner::finish_live() {
  RealWorld& real_world = *cluster_.world().real_world();
  const Time limit = now() + kLongestUnrest;
  for (;;) {
    finish_simulated(Wait::Work, limit);
    const Duration wait = real_world.until_quiet();
    if (wait == 0s || now() >= limit) return;
    turn(std::min(limit, now() + wait));
  }
}

void Runner::come_to_rest_live() {
  const Time limit = now() + kSettlingTime;
  for (finish_live(); now() < limit; finish_live()) {
    if (cluster_.world().real_world()->until_quiet() > 0s) monitor_.on_restless(cluster_, kLongestUnrest / 2);
    if (monitor_.broken(kConverges)) return;
    if (now() >= end_of_terminations(cluster_) && monitor_.could_settle(cluster_)) return;
    run_until(now() + kLongestNap);
  }
}

void Runner::serve_turn() {
  // The monitor must learn when the cluster has gone unchanged for long enough to be judged.
  loop_.step(now() + 10s);
  monitor_.after_turn(cluster_);
  always_.remove_if([this](Tally& tally) {
    if (tally.holds()) return false;
    monitor_.break_invariant("always", tally.failure("this must always hold, and does not").message);
    return true;
  });
}

}  // namespace fauxlet::sim
