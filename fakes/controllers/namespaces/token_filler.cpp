#include "fakes/controllers/namespaces/token_filler.hpp"

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/namespaces/namespace_furnisher.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kAccountNameAnnotation = "kubernetes.io/service-account.name";
constexpr std::string_view kAccountUidAnnotation = "kubernetes.io/service-account.uid";
constexpr std::int64_t kLongestTokenSeconds = std::int64_t{1} << 32U;

}  // namespace

bool is_token_secret(const Object& secret) { return secret.json()["type"] == "kubernetes.io/service-account-token"; }

TokenFiller::TokenFiller(Context& context)
    : Controller(context, "serviceaccount-token-controller", 5), secrets_(context.caches.of(kube::kSecrets)) {
  secrets_.on_change([this](const Object& /*before*/, const Object& after) {
    if (is_token_secret(after)) queue.add(after.key());
  });
  context.caches.of(kube::kServiceAccounts).on_change([this](const Object& before, const Object& after) {
    if (after) return;
    for (const Object& secret : secrets_.in_namespace(before.ns())) {
      if (secret.annotations()[kAccountNameAnnotation] == before.name()) queue.add(secret.key());
    }
  });
}

Task<ApiResult<std::string>> TokenFiller::issue_token(Object secret, Object account) {
  // Nothing in a simulation can present a token, so there it only names its account.
  if (context.platform.outside() == nullptr) co_return kube::User::service_account(account.ns(), account.name()).name;
  const Json bound = Json::map({{"apiVersion", "v1"}, {"kind", "Secret"}, {"name", secret.name()}});
  const Json spec = Json::map({{"boundObjectRef", bound}, {"expirationSeconds", kLongestTokenSeconds}});
  const kube::Request request{.verb = kube::Verb::Create,
                              .resource = kube::kServiceAccounts,
                              .key = account.key(),
                              .subresource = "token",
                              .body = Json::map({{"spec", spec}})};
  const ApiResult<kube::Response> response = co_await api.send(request);
  if (!response) co_return response.error();
  co_return response->body["status"]["token"].str();
}

Task<Outcome> TokenFiller::reconcile(Key key) {
  const Object secret = secrets_.get(key);
  if (!is_token_secret(secret)) co_return Outcome::done();
  const Key account_key{key.ns, secret.annotations()[kAccountNameAnnotation].str()};
  const ApiResult<Object> account = co_await api.get(kube::kServiceAccounts, account_key);
  if (!account && !account.error().not_found()) co_return account;
  const Json& uid = secret.annotations()[kAccountUidAnnotation];
  if (!account || (!uid.empty() && uid != account->uid())) {
    const ApiResult<> removed = co_await api.remove(kube::kSecrets, secret);
    co_return unless_gone(removed);
  }

  Object filled = secret;
  if (secret.json()["data"]["token"].empty()) {
    const ApiResult<std::string> token = co_await issue_token(secret, *account);
    if (!token) co_return token;
    filled.edit().set_at({"data", "token"}, encode_base64(*token));
  }
  if (secret.json()["data"]["namespace"].empty()) filled.edit().set_at({"data", "namespace"}, encode_base64(key.ns));
  filled.edit().set_at({"data", "ca.crt"}, encode_base64(root_authority(context.platform)));
  filled.set_annotation(kAccountUidAnnotation, account->uid());
  if (filled == secret) co_return Outcome::done();
  const ApiResult<Object> updated = co_await api.update(kube::kSecrets, filled);
  co_return unless_gone(updated);
}

}  // namespace fauxlet::fakes::controllers
