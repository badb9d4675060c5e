// Custom resources, webhooks and policies are stored but have no effect yet.
#include "fakes/apiserver/custom/life_cycle.hpp"
#include "fakes/apiserver/webhooks/policies.hpp"
#include "fakes/apiserver/webhooks/webhooks.hpp"

namespace fauxlet::fakes::apiserver {

void follow_definition(Backend& backend, const std::string& name) {
  backend.platform.record(NotModelled{"the custom resource " + name + " is not served"});
}
void withdraw_definition(Backend&, const std::string&) {}
void finish_definition_if_empty(Backend&, const kube::Resource&) {}
kube::ApiResult<> check_definition_takes_objects(const Backend&, const kube::Resource&) { return {}; }
bool has_webhooks(Backend&, WebhookKind) { return false; }
Task<kube::ApiResult<>> call_webhooks(Backend&, WebhookKind, admission::Attributes&) { co_return kube::ApiResult<>(); }
kube::ApiResult<> enforce_policies(Backend&, admission::Attributes&) { return {}; }

}  // namespace fauxlet::fakes::apiserver
