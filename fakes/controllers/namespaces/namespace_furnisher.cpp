#include "fakes/controllers/namespaces/namespace_furnisher.hpp"

#include <utility>
#include <vector>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/platform/outside.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr const char* kDefaultAccount = "default";
constexpr const char* kRootCaName = "kube-root-ca.crt";
constexpr const char* kDescription = "kubernetes.io/description";

}  // namespace

std::string root_authority(Platform& platform) {
  // An in-process client verifies nothing, so it gets only a certificate's shape.
  return platform.outside() != nullptr ? platform.outside()->ca_pem()
                                       : "-----BEGIN CERTIFICATE-----\nZmF1eGxldA==\n-----END CERTIFICATE-----\n";
}

NamespaceFurnisher::NamespaceFurnisher(Context& context)
    : Controller(context, "serviceaccount-controller", 8),
      root_ca_(root_authority(context.platform)),
      namespaces_(context.caches.of(kube::kNamespaces)),
      accounts_(context.caches.of(kube::kServiceAccounts)),
      config_maps_(context.caches.of(kube::kConfigMaps)) {
  queue.follow(namespaces_);
  accounts_.on_change([this](const Object& before, const Object& after) {
    if (!after && before.name() == kDefaultAccount) queue.add({"", before.ns()});
  });
  config_maps_.on_change([this](const Object& before, const Object& after) {
    const bool as_wanted = !before && after.json()["data"]["ca.crt"] == root_ca_;
    const Object& changed = after ? after : before;
    if (changed.name() == kRootCaName && !as_wanted) queue.add({"", changed.ns()});
  });
}

Task<Outcome> NamespaceFurnisher::reconcile(Key key) {
  const Object ns = namespaces_.get(key);
  if (!ns || ns.deleting()) co_return Outcome::done();
  std::vector<Task<ApiResult<>>> both;
  both.push_back(ensure_account({key.name, kDefaultAccount}));
  both.push_back(ensure_root_ca({key.name, kRootCaName}));
  co_return co_await all_of(executor, std::move(both));
}

Task<ApiResult<>> NamespaceFurnisher::ensure_account(Key key) {
  if (accounts_.get(key)) co_return ApiResult<>();
  const Object account(kube::kServiceAccounts, key);
  co_return co_await create(kube::kServiceAccounts, account);
}

Task<ApiResult<>> NamespaceFurnisher::ensure_root_ca(Key key) {
  const Object present = config_maps_.get(key);
  Object wanted = present ? present : Object(kube::kConfigMaps, key);
  wanted.edit().set("data", Json::map({{"ca.crt", root_ca_}}));
  if (wanted.annotations()[kDescription].empty()) {
    wanted.set_annotation(kDescription, "Contains a CA bundle that can be used to verify the kube-apiserver.");
  }
  if (!present) co_return co_await create(kube::kConfigMaps, wanted);
  if (wanted == present) co_return ApiResult<>();
  const auto updated = co_await api.update(kube::kConfigMaps, wanted);
  co_return unless_gone(updated);
}

Task<ApiResult<>> NamespaceFurnisher::create(const kube::Resource& resource, Object object) {
  const auto created = co_await api.create(resource, object);
  if (!created && (created.error().already_exists() || created.error().has_cause("NamespaceTerminating"))) {
    co_return ApiResult<>();
  }
  co_return unless_gone(created);
}

}  // namespace fauxlet::fakes::controllers
