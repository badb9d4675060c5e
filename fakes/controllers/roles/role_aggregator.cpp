#include "fakes/controllers/roles/role_aggregator.hpp"

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const kube::Resource kClusterRoles{"rbac.authorization.k8s.io", "v1", "clusterroles", "ClusterRole", false};

Json gathered_rules(const Object& aggregate, const kube::Informer& roles) {
  Json rules = Json::list();
  for (const Json& selector : aggregate.json()["aggregationRule"]["clusterRoleSelectors"].items()) {
    const kube::LabelSelector parts = kube::LabelSelector::from_json(selector);
    for (const auto& [key, part] : roles.objects()) {
      if (key.name == aggregate.name() || !parts.matches(part.labels())) continue;
      for (const Json& rule : part.json()["rules"].items()) {
        if (!rules.contains(rule)) rules.push(rule);
      }
    }
  }
  return rules;
}

}  // namespace

RoleAggregator::RoleAggregator(Context& context)
    : Controller(context, "clusterrole-aggregation-controller", 1), roles_(context.caches.of(kClusterRoles)) {
  roles_.on_change([this](const Object& before, const Object& after) {
    if (before) aggregates_.erase(before.key());
    if (after.json().has("aggregationRule")) aggregates_.insert(after.key());
    for (const Key& key : aggregates_) queue.add(key);
  });
}

Task<Outcome> RoleAggregator::reconcile(Key key) {
  if (!aggregates_.contains(key)) co_return Outcome::done();
  Object role = roles_.get(key);
  const Json rules = gathered_rules(role, roles_);
  // Order does not count, or roles that gather each other would reorder their rules for ever.
  if (std::ranges::is_permutation(rules.items(), role.json()["rules"].items())) co_return Outcome::done();
  role.edit().set("rules", rules);
  const auto updated = co_await api.update(kClusterRoles, role);
  co_return unless_gone(updated);
}

}  // namespace fauxlet::fakes::controllers
