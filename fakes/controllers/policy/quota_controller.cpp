#include "fakes/controllers/policy/quota_controller.hpp"

#include <algorithm>
#include <set>
#include "fakes/common/quota.hpp"
#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// A burst of deletions leads to one count.
constexpr Duration kRecountPause = 100ms;

std::set<std::string> resources_counted_by(const Object& quota) {
  std::set<std::string> names;
  for (const auto& [entry, amount] : quota.spec()["hard"].members()) names.insert(resource_counted_by(entry));
  return names;
}

}  // namespace

QuotaController::QuotaController(Context& context)
    : Controller(context, "resourcequota-controller", 5), quotas_(context.caches.of(kResourceQuotas)) {
  quotas_.on_change([this](const Object& before, const Object& after) {
    if (after && (after.spec() != before.spec() || after.status()["hard"] != after.spec()["hard"]))
      queue.add(after.key());
  });
  context.caches.follow_all([this](const kube::Resource& resource) -> kube::Informer::Handler {
    if (!resource.namespaced) return nullptr;
    // A quota may have been waiting for this resource to be defined.
    for (const auto& [key, quota] : quotas_.objects()) {
      if (resources_counted_by(quota).contains(resource.qualified_name())) queue.add(key);
    }
    return [this, &resource](const Object& before, const Object& after) { on_object(resource, before, after); };
  });
}

void QuotaController::on_object(const kube::Resource& resource, const Object& before, const Object& after) {
  const bool may_use_as_much = before.spec() == after.spec() && before.status()["phase"] == after.status()["phase"];
  if (before && after && may_use_as_much) return;
  for (const Object& quota : quotas_.in_namespace((after ? after : before).ns())) {
    if (resources_counted_by(quota).contains(resource.qualified_name()))
      queue.add_after(quota.key(), kRecountPause, Wait::Work);
  }
}

Task<ApiResult<kube::ResourceList>> QuotaController::count_usage(Object quota, kube::Resource resource) {
  const kube::Selection everything;
  const ApiResult<kube::ObjectList> listed = co_await api.list(resource, quota.ns(), everything);
  if (!listed) co_return listed.error();
  kube::ResourceList total;
  for (const Object& object : listed->items) {
    if (!is_in_quota_scope(quota, resource, object)) continue;
    for (const auto& [entry, amount] : quota_usage(resource, object)) total[entry] += amount;
  }
  co_return total;
}

Task<Outcome> QuotaController::reconcile(Key key) {
  const ApiResult<Object> quota = co_await api.get(kResourceQuotas, key);
  if (!quota) co_return unless_gone(quota);
  const Json& hard = quota->spec()["hard"];
  Json status = Json::map();
  if (!hard.empty()) status.set("hard", hard);
  for (const std::string& name : resources_counted_by(*quota)) {
    const kube::Informer* cache = context.caches.find(name);
    if (cache == nullptr || !cache->resource().namespaced) continue;
    ApiResult<kube::ResourceList> total = co_await count_usage(*quota, cache->resource());
    if (!total) co_return total;
    for (const auto& [entry, amount] : hard.members()) {
      if (resource_counted_by(entry) == name) status.set_at({"used", entry}, (*total)[entry].str());
    }
  }
  const auto written = co_await write_status(api, kResourceQuotas, *quota, status);
  co_return unless_gone(written);
}

}  // namespace fauxlet::fakes::controllers
