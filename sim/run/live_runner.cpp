// How a runner waits on the wall clock, where what is to come cannot be read off the timers.

#include <algorithm>

#include "sim/run/runner.hpp"

namespace fauxlet::sim {
namespace {

constexpr Duration kTimeBetweenLooks = 100ms;
/// Programs that have not fallen quiet are judged by what they wrote in this time.
constexpr Duration kRestlessTime = 5s;
/// What the end state gets to come right. A kubelet looks for claims that it has missed once a minute.
constexpr Duration kSettlingTime = 90s;
/// A program that writes again within this time had only paused, as the virtual clock would know from its timer.
constexpr Duration kLastSilence = 1s;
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

void Runner::come_to_rest_in_real_time() {
  const Time limit = now() + kSettlingTime;
  for (finish(Wait::Work); now() < limit; finish(Wait::Work)) {
    if (loop_.pace().busy_with(Wait::Work)) monitor_.on_restless(cluster_, kRestlessTime);
    if (monitor_.broken(kConverges)) return;
    const bool could_end = now() >= end_of_terminations(cluster_) && monitor_.could_settle(cluster_);
    const std::uint64_t progress = monitor_.progress();
    run_until(now() + (could_end ? kLastSilence : kTimeBetweenLooks));
    if (could_end && monitor_.progress() == progress) return;
    if (could_end && now() >= limit) monitor_.on_restless(cluster_, kRestlessTime);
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
