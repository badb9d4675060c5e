#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/admit.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"
#include "fakes/common/disruption_budget.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

kube::ApiError budget_refusal(std::string why, int retry_seconds) {
  const Json cause = Json::map({{"reason", "DisruptionBudget"}, {"message", std::move(why)}});
  Json details = Json::map({{"causes", Json::list({cause})}});
  if (retry_seconds > 0) details.set("retryAfterSeconds", retry_seconds);
  return {429, "TooManyRequests", "Cannot evict pod as it would violate the pod's disruption budget.", details};
}

/// Takes one disruption from the budget, and notes the pod so that the controller counts it as gone.
kube::ApiResult<> spend_budget(const Call& call, kube::Object budget, const kube::Pod& pod) {
  const Json status = budget.status();
  const std::int64_t healthy = status["currentHealthy"].integer();
  const std::int64_t needed = status["desiredHealthy"].integer();
  if (!pod.ready() &&
      (budget.spec()["unhealthyPodEvictionPolicy"] == "AlwaysAllow" || (healthy >= needed && needed > 0)))
    return {};
  if (status["observedGeneration"].integer() < budget.generation())
    return budget_refusal(
        fmt::format("The disruption budget {} is still being processed by the server.", budget.name()), 10);
  const std::int64_t allowed = status["disruptionsAllowed"].integer();
  if (allowed <= 0) {
    return budget_refusal(fmt::format("The disruption budget {} needs {} healthy pods and has {} currently",
                                      budget.name(), needed, healthy),
                          0);
  }
  if (call.request.dry_run || !call.request.body["dryRun"].empty()) return {};
  Json& spent = budget.edit().edit("status");
  spent.set("disruptionsAllowed", allowed - 1).set_at({"disruptedPods", pod.name()}, format_time(call.now()));
  set_disruption_condition(spent, call.now());
  Store& store = call.backend.store;
  store.put(kDisruptionBudgets, {budget, store.of(kDisruptionBudgets).find(budget.key()).owners});
  return {};
}

kube::ApiResult<> check_budgets(const Call& call, const kube::Pod& pod) {
  if (!pod.active() || pod.phase() == "Pending") return {};
  std::vector<kube::Object> budgets = call.backend.store.all(kDisruptionBudgets, pod.ns());
  std::erase_if(budgets, [&](const kube::Object& budget) { return !budget_covers(budget, pod); });
  if (budgets.size() > 1) {
    return kube::ApiError{
        500,
        "",
        "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.",
        {}};
  }
  return budgets.empty() ? kube::ApiResult<>() : spend_budget(call, budgets.front(), pod);
}

Answer evict_admitted(Call& call, const Json& eviction) {
  Revision pod = call.collection().find(call.request.key);
  if (!pod) return refusal::not_found(kube::kPods, call.request.key.name);
  call.request.body = eviction["deleteOptions"];
  if (const auto allowed = check_budgets(call, pod.object); !allowed) return allowed.error();
  const Json condition = Json::map({{"type", "DisruptionTarget"},
                                    {"status", "True"},
                                    {"reason", "EvictionByEvictionAPI"},
                                    {"message", "Eviction API: evicting"},
                                    {"lastProbeTime", nullptr}});
  kube::set_condition(pod.object.edit().edit("status"), condition, call.now());
  if (const auto removed = remove_unadmitted(call, pod); !removed) return removed.error();
  return call.respond(201, success_status().set("code", 201));
}

}  // namespace

Task<Answer> evict(Call& call) {
  static const kube::Resource kEvictions{"policy", "v1", "evictions", "Eviction", true};
  if (call.request.body["apiVersion"] == "policy/v1beta1") call.request.body.set("apiVersion", "policy/v1");
  kube::ApiResult<Json> eviction = read_body_as(call, kEvictions);
  if (!eviction) co_return eviction.error();
  admission::Attributes write = call.attributes(admission::Operation::Create, *std::move(eviction), kube::Object());
  const kube::ApiResult<> admitted = co_await admit(call, write);
  if (!admitted) co_return admitted.error();
  co_return evict_admitted(call, write.object.json());
}

}  // namespace fauxlet::fakes::apiserver
