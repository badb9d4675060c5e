#include "fakes/controllers/deployment/deployment_plan.hpp"

#include <algorithm>
#include <functional>

#include "fakes/controllers/common/rollout.hpp"

namespace fauxlet::fakes::controllers {
namespace {

std::vector<Replicated> with_pods(std::vector<Replicated> replica_sets) {
  std::erase_if(replica_sets, [](const Replicated& replica_set) { return replica_set.size() == 0; });
  return replica_sets;
}

/// The largest gets what rounding leaves over.
std::vector<Resize> share_out(const Lineage& lineage, std::vector<Replicated> active) {
  const Deployment& deployment = lineage.deployment;
  const std::int64_t allowed = deployment.size() == 0 ? 0 : deployment.most_pods();
  std::int64_t left = allowed - lineage.total(&Replicated::size);
  const bool growing = left > 0;
  std::ranges::sort(active, created_before);
  if (growing) std::ranges::reverse(active);
  std::ranges::stable_sort(active, std::greater(), &Replicated::size);

  std::vector<Resize> steps;
  for (const Replicated& replica_set : active) {
    const std::int64_t before = std::max<std::int64_t>(1, replica_set.sized_for_at_most(deployment.present()));
    const std::int64_t fair = (replica_set.size() * allowed + before / 2) / before - replica_set.size();
    std::int64_t change = 0;
    if (left != 0) change = growing ? std::min(fair, left) : std::max(fair, left);
    left -= change;
    steps.push_back({replica_set, replica_set.size() + change});
  }
  steps.front().size = std::max<std::int64_t>(0, steps.front().size + left);
  return steps;
}

/// Unavailable pods go first, since that costs no availability.
std::vector<Resize> shrink_the_old(const Lineage& lineage) {
  const std::int64_t needed = lineage.deployment.fewest_available();
  const std::int64_t starting = lineage.current.size() - lineage.current.available();
  std::int64_t spare = lineage.total(&Replicated::size) - needed - starting;
  if (spare <= 0) return {};

  std::vector<Resize> steps;
  // A ReplicaSet's status may still count pods that it has been told to give up.
  std::int64_t surplus = std::min(lineage.current.size(), lineage.current.available()) - needed;
  for (const Replicated& replica_set : with_pods(lineage.old)) {
    const std::int64_t serving = std::min(replica_set.size(), replica_set.available());
    const std::int64_t cut = std::min(spare, replica_set.size() - serving);
    spare -= cut;
    surplus += serving;
    steps.push_back({replica_set, replica_set.size() - cut});
  }
  for (Resize& step : steps) {
    const std::int64_t cut = std::clamp<std::int64_t>(surplus, 0, step.size);
    surplus -= cut;
    step.size -= cut;
  }
  return steps;
}

}  // namespace

std::vector<Resize> empty_the_old(const Lineage& lineage) {
  std::vector<Resize> steps;
  for (const Replicated& replica_set : with_pods(lineage.old)) steps.push_back({replica_set, 0});
  return steps;
}

bool was_rescaled(const Lineage& lineage) {
  const std::int64_t size = lineage.deployment.size();
  return std::ranges::any_of(with_pods(lineage.all()),
                             [&](const Replicated& replica_set) { return replica_set.sized_for(size) != size; });
}

std::vector<Resize> plan_scaling(const Lineage& lineage) {
  const std::int64_t size = lineage.deployment.size();
  const std::vector<Replicated> all = lineage.all();
  if (all.empty()) return {};
  const std::vector<Replicated> active = with_pods(all);
  if (active.size() <= 1) return {{active.empty() ? all.back() : active.front(), size}};

  const Replicated& current = lineage.current;
  const bool saturated = current.size() == size && current.sized_for(-1) == size && current.available() == size;
  if (saturated || !lineage.deployment.rolls()) return empty_the_old(lineage);
  return share_out(lineage, active);
}

std::int64_t room_for_current(const Lineage& lineage) {
  const Deployment& deployment = lineage.deployment;
  if (!deployment.rolls()) return deployment.size();
  const std::int64_t room = std::max<std::int64_t>(0, deployment.most_pods() - lineage.total(&Replicated::size));
  return std::min(deployment.size(), lineage.current.size() + room);
}

std::vector<Resize> plan_rollout(const Lineage& lineage) {
  const std::int64_t size = room_for_current(lineage);
  if (size != lineage.current.size()) return {{lineage.current, size}};
  return shrink_the_old(lineage);
}

std::vector<Replicated> expired_history(const Lineage& lineage) {
  std::vector<Replicated> history = lineage.old;
  std::erase_if(history, [](const Replicated& replica_set) { return replica_set.deleting(); });
  std::ranges::stable_sort(history, {}, &Replicated::revision);
  const std::int64_t limit = lineage.deployment.spec()["revisionHistoryLimit"].integer(10);
  history.resize(std::max<std::int64_t>(0, std::ssize(history) - limit));
  std::erase_if(history, [](const Replicated& replica_set) { return !replica_set.is_drained(); });
  return history;
}

}  // namespace fauxlet::fakes::controllers
