#include "fakes/apiserver/verbs/admit.hpp"

#include <cstddef>
#include <memory>
#include <utility>

#include "fakes/apiserver/admission/owner_references.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/webhooks/policies.hpp"
#include "fakes/apiserver/webhooks/webhooks.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// What outside code leaves behind may lack defaults, or hold anything.
kube::ApiResult<> restore_form(Call& call, admission::Attributes& write, const Json& before) {
  if (write.subresource == "binding" || write.subresource == "eviction" || !call.served->stored) return {};
  kube::ApiResult<Json> object = call.tidy(write.object.json(), before);
  if (!object) return object.error();
  call.rules().set_defaults(*object, write.old_object.json(), call.backend.platform.features());
  write.object = kube::Object(*std::move(object));
  return {};
}

}  // namespace

Task<kube::ApiResult<>> admit_mutating(Call& call, admission::Attributes& write) {
  WriteContext context = call.context();
  kube::ApiResult<> admitted = run_mutating_admission(write, context);
  const Json before = write.object.json();
  for (std::size_t i = 0; admitted && i < call.backend.plugins.size(); ++i) {
    const std::shared_ptr<admission::Plugin> plugin = call.backend.plugins[i];
    if (plugin->handles(write)) admitted = co_await plugin->admit(write);
  }
  if (admitted && has_webhooks(call.backend, WebhookKind::Mutating)) {
    admitted = co_await call_webhooks(call.backend, WebhookKind::Mutating, write);
  }
  if (!admitted) co_return admitted;
  if (write.object.json().shares(before)) co_return admitted;

  // The built-in plugins get to see what was added, such as a container that needs the token's mount.
  admitted = restore_form(call, write, before);
  if (admitted) admitted = run_mutating_admission(write, context);
  co_return admitted;
}

Task<kube::ApiResult<>> admit_validating(Call& call, admission::Attributes& write) {
  WriteContext context = call.context();
  kube::ApiResult<> admitted = refuse_escalation(call.backend.store, write);
  if (admitted) admitted = run_validating_admission(write, context);
  if (admitted && context.settings.guards_owner_references) admitted = guard_owner_references(call.backend, write);
  if (admitted && context.settings.runs_plugin("ValidatingAdmissionPolicy"))
    admitted = enforce_policies(call.backend, write);
  if (admitted && has_webhooks(call.backend, WebhookKind::Validating)) {
    admitted = co_await call_webhooks(call.backend, WebhookKind::Validating, write);
  }
  if (admitted) report_missing_default_role(write, context);
  call.warnings.insert(call.warnings.end(), write.warnings.begin(), write.warnings.end());
  co_return admitted;
}

Task<kube::ApiResult<>> admit(Call& call, admission::Attributes& write) {
  const kube::ApiResult<> mutated = co_await admit_mutating(call, write);
  if (!mutated) co_return mutated;
  co_return co_await admit_validating(call, write);
}

}  // namespace fauxlet::fakes::apiserver
