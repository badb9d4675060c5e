#include "fakes/kubelet/node/lease.hpp"

#include "fakes/common/node_lease.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr int kLeaseSeconds = 40;

kube::Object lease_for(const kube::Object& node, Time now) {
  kube::Object lease(kube::kLeases, {kLeaseNamespace, node.name()});
  lease.set_annotation(kRenewsImplicitly, "true");
  const Json owner = Json::map({{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node.name()}, {"uid", node.uid()}});
  lease.edit().set_at({"metadata", "ownerReferences"}, Json::list({owner}));
  lease.edit().set("spec", Json::map({{"holderIdentity", node.name()},
                                      {"leaseDurationSeconds", kLeaseSeconds},
                                      {"renewTime", format_micro_time(now)}}));
  return lease;
}

}  // namespace

Task<kube::ApiResult<>> hold_lease(Executor& executor, kube::Client& api, kube::Object node) {
  const kube::Object lease = lease_for(node, executor.now());
  auto stored = co_await api.create(kube::kLeases, lease);
  if (!stored && stored.error().already_exists())
    stored = co_await api.patch(kube::kLeases, lease.key(), kube::PatchType::Merge, lease.json());
  if (!stored) co_return stored.error();
  co_return kube::ApiResult<>();
}

Task<> renew_lease(Executor& executor, kube::Client& api, std::string node) {
  const kube::Key key{"", node};
  co_await sleep(executor, executor.random().between(1s, kLeaseRenewalPeriod), Wait::Deadline);
  for (int failures = 1;; ++failures) {
    const auto stored = co_await api.get(kube::kNodes, key);
    if (!stored && stored.error().not_found()) co_return;
    if (stored) {
      const auto held = co_await hold_lease(executor, api, *stored);
      if (held) co_return;
    }
    co_await sleep(executor, kApiBackOff.after(failures), Wait::Retry);
  }
}

}  // namespace fauxlet::fakes::kubelet
