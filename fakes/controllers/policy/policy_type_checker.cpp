#include "fakes/controllers/policy/policy_type_checker.hpp"

#include "fakes/apiserver/webhooks/type_checks.hpp"
#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {

PolicyTypeChecker::PolicyTypeChecker(Context& context)
    : Controller(context, "validatingadmissionpolicy-status-controller", 1),
      policies_(context.caches.of(apiserver::kAdmissionPolicies)) {
  policies_.on_change([this](const Object&, const Object& after) {
    if (after) queue.add(after.key());
  });
}

Task<Outcome> PolicyTypeChecker::reconcile(Key key) {
  const Object policy = policies_.get(key);
  const Json generation = policy.metadata()["generation"];
  if (!policy || generation.integer() <= policy.status()["observedGeneration"].integer()) co_return Outcome::done();
  const kube::Selection everything;
  const auto definitions = co_await api.list(kube::kCustomResourceDefinitions, "", everything);
  if (!definitions) co_return definitions;
  Json status = policy.status();
  status.set("observedGeneration", generation);
  status.set("typeChecking",
             apiserver::type_check_policy(policy.spec(), definitions->items, context.platform.features()));
  const ApiResult<Object> written = co_await write_status(api, apiserver::kAdmissionPolicies, policy, status);
  co_return unless_gone(written);
}

}  // namespace fauxlet::fakes::controllers
