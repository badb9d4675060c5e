#include "fakes/certmanager/injector.hpp"

#include "fakes/certmanager/issuing.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::certmanager {
namespace {

/// From "NAMESPACE/NAME".
kube::Key key_in(const Json& annotation) {
  const std::vector<std::string> parts = split(annotation.str(), '/');
  return parts.size() == 2 ? kube::Key{parts[0], parts[1]} : kube::Key();
}

kube::Object with_bundle(kube::Object target, const std::string& bundle) {
  if (target.spec()["conversion"]["strategy"] == "Webhook")
    target.edit().set_at({"spec", "conversion", "webhook", "clientConfig", "caBundle"}, bundle);
  if (target.json().has("webhooks")) {
    for (Json& webhook : target.edit().edit("webhooks").edit_items())
      webhook.set_at({"clientConfig", "caBundle"}, bundle);
  }
  return target;
}

}  // namespace

std::vector<kube::Resource> injectable_resources() {
  const std::string group = "admissionregistration.k8s.io";
  return {{group, "v1", "mutatingwebhookconfigurations", "MutatingWebhookConfiguration", false},
          {group, "v1", "validatingwebhookconfigurations", "ValidatingWebhookConfiguration", false},
          kube::kCustomResourceDefinitions};
}

Injector::Injector(Executor& executor, kube::Client& api, kube::Informers& caches, const kube::Resource& resource)
    : api_(api),
      targets_(caches.of(resource)),
      certificates_(caches.of(certificates())),
      secrets_(caches.of(kube::kSecrets)),
      queue_(executor, {.name = resource.plural}, [this](const kube::Key& key) { return reconcile(key); }) {
  queue_.follow(targets_);
  const auto look_again = [this](const kube::Object& /*before*/, const kube::Object& /*after*/) {
    for (const auto& [key, target] : targets_.objects()) {
      if (!bundle_for(target).empty()) queue_.add(key);
    }
  };
  certificates_.on_change(look_again);
  secrets_.on_change(look_again);
}

std::string Injector::bundle_for(const kube::Object& target) const {
  if (const kube::Object certificate =
          certificates_.get(key_in(target.annotations()["cert-manager.io/inject-ca-from"])))
    return secrets_.get({certificate.ns(), certificate.spec()["secretName"].str()}).json()["data"]["ca.crt"].str();
  const kube::Object secret = secrets_.get(key_in(target.annotations()["cert-manager.io/inject-ca-from-secret"]));
  const bool allowed = secret.annotations()["cert-manager.io/allow-direct-injection"] == "true";
  return allowed ? secret.json()["data"]["ca.crt"].str() : "";
}

Task<kube::Outcome> Injector::reconcile(kube::Key key) {
  const kube::Object target = targets_.get(key);
  const std::string bundle = bundle_for(target);
  const kube::Object wanted = bundle.empty() ? target : with_bundle(target, bundle);
  if (wanted == target) co_return kube::Outcome::done();
  const kube::ApiResult<kube::Object> updated = co_await api_.update(targets_.resource(), wanted);
  co_return updated;
}

}  // namespace fauxlet::fakes::certmanager
