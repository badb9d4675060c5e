#include "fakes/controllers/policy/disruption_controller.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include "fakes/common/disruption_budget.hpp"
#include "fakes/controllers/common/rollout.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// An evicted pod that is not being deleted by then counts as healthy again.
constexpr Duration kEvictionPatience = 2min;
/// A burst of changes to pods leads to one count.
constexpr Duration kBudgetPause = 20ms;

bool is_healthy(const kube::Pod& pod) { return pod.ready() && !pod.deleting(); }

}  // namespace

DisruptionController::DisruptionController(Context& context)
    : Controller(context, "controllermanager", 1),
      budgets_(context.caches.of(kDisruptionBudgets)),
      pods_(context.caches.of(kube::kPods)),
      replica_sets_(context.caches.of(kube::kReplicaSets)) {
  queue.follow(budgets_);
  pods_.on_change([this](const Object& before, const Object& after) {
    for (const Object& budget : budgets_.in_namespace((after ? after : before).ns())) {
      if (budget_covers(budget, before) || budget_covers(budget, after))
        queue.add_after(budget.key(), kBudgetPause, Wait::Work);
    }
  });
}

Task<ApiResult<std::int64_t>> DisruptionController::wanted_replicas(Object budget, std::vector<Object> pods) {
  std::map<std::string, Json> owners;
  std::vector<std::string> unmanaged;
  for (const Object& pod : pods) {
    Json owner = pod.controller();
    if (owner["kind"] == "ReplicaSet") {
      const Object replica_set = replica_sets_.get({pod.ns(), owner["name"].str()});
      if (replica_set.controller()["kind"] == "Deployment") owner = replica_set.controller();
    }
    if (!owner.is_null()) owners[owner["uid"].str()] = owner;
    if (owner.is_null()) unmanaged.push_back(pod.name());
  }
  if (!unmanaged.empty()) {
    events.warning(
        budget, "UnmanagedPods",
        fmt::format("The pods [{}] were found to be unmanaged, so only a number in minAvailable can count them",
                    join(unmanaged, " ")));
  }
  std::int64_t total = 0;
  for (const std::pair<const std::string, Json>& owner : owners) {
    const ApiResult<Object> scale = co_await read_scale(context, budget.ns(), owner.second);
    if (!scale && !scale.error().not_found()) co_return scale.error();
    if (!scale || scale->uid() != owner.first) {
      co_return kube::ApiError{404,
                               "NotFound",
                               fmt::format("{} {} is gone or does not implement the scale subresource",
                                           owner.second["kind"].str(), owner.second["name"].str()),
                               {}};
    }
    total += scale->spec()["replicas"].integer();
  }
  co_return total;
}

Json DisruptionController::still_disrupted(const Object& budget) {
  Json disrupted;
  std::optional<Duration> soonest;
  for (const auto& [name, evicted] : budget.status()["disruptedPods"].members()) {
    const Object pod = pods_.get({budget.ns(), name});
    const Duration left = parse_time(evicted.str()).value_or(Time()) + kEvictionPatience - executor.now();
    if (!pod || pod.deleting() || left <= 0s) continue;
    disrupted.set(name, evicted);
    soonest = std::min(left, soonest.value_or(left));
  }
  set_deadline(budget.key(), soonest);
  return disrupted;
}

Task<Outcome> DisruptionController::reconcile(Key key) {
  const Object budget = budgets_.get(key);
  if (!budget) {
    set_deadline(key, std::nullopt);
    co_return Outcome::done();
  }
  const Json disrupted = still_disrupted(budget);
  std::vector<Object> pods = pods_.in_namespace(key.ns);
  std::erase_if(pods, [&](const Object& pod) { return !budget_covers(budget, pod); });
  if (pods.empty()) events.normal(budget, "NoPods", "No matching pods found");

  const Json& least = budget.spec()["minAvailable"];
  const Json& most_missing = budget.spec()["maxUnavailable"];
  ApiResult<std::int64_t> expected = least.is_int() ? std::ssize(pods) : std::int64_t{0};
  if (least.is_string() || !most_missing.is_null()) expected = co_await wanted_replicas(budget, pods);
  if (!expected && !expected.error().not_found()) co_return expected;

  Json status = budget.status();
  if (expected) {
    const std::int64_t needed =
        most_missing.is_null()
            ? scaled_amount(least, *expected, Round::Up)
            : std::max<std::int64_t>(*expected - scaled_amount(most_missing, *expected, Round::Up), 0);
    const std::int64_t healthy =
        std::ranges::count_if(pods, [&](const Object& pod) { return is_healthy(pod) && !disrupted.has(pod.name()); });
    status.set("observedGeneration", budget.generation()).set("expectedPods", *expected);
    status.set("desiredHealthy", needed).set("currentHealthy", healthy);
    status.set("disruptionsAllowed", *expected > 0 ? std::max<std::int64_t>(healthy - needed, 0) : 0);
    status.erase("disruptedPods");
    if (!disrupted.empty()) status.set("disruptedPods", disrupted);
    set_disruption_condition(status, executor.now());
  } else {
    events.warning(budget, "CalculateExpectedPodCountFailed",
                   "Failed to calculate the number of expected pods: " + expected.error().message);
    status.set("disruptionsAllowed", 0);
    kube::set_condition(status, make_condition("DisruptionAllowed", "False", "SyncFailed", expected.error().message),
                        executor.now());
  }
  const auto written = co_await write_status(api, kDisruptionBudgets, budget, status);
  co_return unless_gone(written);
}

}  // namespace fauxlet::fakes::controllers
