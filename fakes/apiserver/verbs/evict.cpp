#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/admit.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// How many pods the controllers of these pods want.
std::int64_t expected_pods(const Backend& backend, const std::vector<kube::Object>& pods) {
  const auto controller_of = [&](const kube::Object& object) {
    const Json& owner = object.controller();
    const ServedPointer served = backend.catalog.find_by_kind(owner["apiVersion"].str(), owner["kind"].str());
    return served ? backend.store.find(served->stored_as, {object.ns(), owner["name"].str()}) : kube::Object();
  };
  std::map<std::string, std::int64_t> replicas;
  for (const kube::Object& pod : pods) {
    kube::Object controller = controller_of(pod);
    if (const kube::Object above = controller_of(controller); above.kind() == "Deployment") controller = above;
    replicas[controller.uid()] = controller.spec()["replicas"].integer();
  }
  std::int64_t sum = 0;
  for (const auto& [uid, count] : replicas) sum += count;
  return sum;
}

/// A number, or a percentage that is rounded up.
std::int64_t share_of_pods(const Json& amount, std::int64_t total) {
  if (!amount.is_string()) return amount.integer();
  const std::int64_t percent =
      std::clamp<std::int64_t>(parse_integer(replace_all(amount.str(), "%", "")).value_or(0), 0, 100);
  return (percent * total + 99) / 100;
}

/// No controller keeps a budget's status, so it is worked out from the pods.
kube::ApiResult<> check_budget(const Backend& backend, const kube::Object& budget, const kube::Pod& pod) {
  const Json& spec = budget.spec();
  if (!pod.ready() && spec["unhealthyPodEvictionPolicy"] == "AlwaysAllow") return {};
  const auto selector = kube::LabelSelector::from_json(spec["selector"]);
  std::vector<kube::Object> pods = backend.store.all(kube::kPods, pod.ns());
  std::erase_if(pods, [&](const kube::Object& other) { return !selector.matches(other.labels()); });
  const std::int64_t healthy =
      std::ranges::count_if(pods, [](const kube::Pod& other) { return other.ready() && !other.deleting(); });

  const std::int64_t expected = spec["minAvailable"].is_int() ? std::ssize(pods) : expected_pods(backend, pods);
  const std::int64_t needed =
      spec.has("maxUnavailable") ? std::max<std::int64_t>(expected - share_of_pods(spec["maxUnavailable"], expected), 0)
                                 : share_of_pods(spec["minAvailable"], expected);
  if (expected > 0 && (healthy > needed || (!pod.ready() && healthy == needed && needed > 0))) return {};
  const Json cause =
      Json::map({{"reason", "DisruptionBudget"},
                 {"message", fmt::format("The disruption budget {} needs {} healthy pods and has {} currently",
                                         budget.name(), needed, healthy)}});
  return kube::ApiError{429, "TooManyRequests", "Cannot evict pod as it would violate the pod's disruption budget.",
                        Json::map({{"causes", Json::list({cause})}})};
}

kube::ApiResult<> check_budgets(const Backend& backend, const kube::Pod& pod) {
  static const kube::Resource kBudgets{"policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget", true};
  if (!pod.active() || pod.phase() == "Pending") return {};
  std::vector<kube::Object> budgets = backend.store.all(kBudgets, pod.ns());
  std::erase_if(budgets, [&](const kube::Object& budget) {
    return !kube::LabelSelector::from_json(budget.spec()["selector"]).matches(pod.labels());
  });
  if (budgets.size() > 1) {
    return kube::ApiError{
        500,
        "",
        "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.",
        {}};
  }
  return budgets.empty() ? kube::ApiResult<>() : check_budget(backend, budgets.front(), pod);
}

Answer evict_admitted(Call& call, const Json& eviction) {
  Revision pod = call.collection().find(call.request.key);
  if (!pod) return refusal::not_found(kube::kPods, call.request.key.name);
  if (const auto allowed = check_budgets(call.backend, pod.object); !allowed) return allowed.error();
  const Json condition = Json::map({{"type", "DisruptionTarget"},
                                    {"status", "True"},
                                    {"reason", "EvictionByEvictionAPI"},
                                    {"message", "Eviction API: evicting"},
                                    {"lastProbeTime", nullptr}});
  kube::set_condition(pod.object.edit().edit("status"), condition, call.now());
  call.request.body = eviction["deleteOptions"];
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
