#include "src/controllers/lvm/teardown.hpp"

#include <fmt/format.h>

#include <vector>

namespace fauxlet::controllers::lvm {
namespace {

/// The object that the key names; or, if it has no name, all that have the labels.
struct Doomed {
  kube::Resource resource;
  kube::Key key;
  std::string labels;
};

std::vector<Doomed> in_order_of_deletion(const Wanted& wanted, const std::string& ns) {
  std::vector<Doomed> order = {{kube::kCsiDrivers, wanted.csi_driver.key(), ""}, {kVolumeGroups, {ns, ""}, ""}};
  for (const kube::Object& set : wanted.daemon_sets) order.push_back({kube::kDaemonSets, set.key(), ""});
  order.push_back({kNodeStatuses, {ns, ""}, ""});
  for (const kube::Object& scc : wanted.security_constraints) order.push_back({kSecurityConstraints, scc.key(), ""});
  order.push_back({kube::kStorageClasses, {}, fmt::format("{}={}", kManagedByLabel, kManagedBy)});
  return order;
}

Task<kube::ApiResult<std::vector<kube::Object>>> find_doomed(kube::Client& api, const Doomed& doomed) {
  const kube::Selection selection{doomed.labels, doomed.key.name.empty() ? "" : "metadata.name=" + doomed.key.name};
  const kube::ApiResult<kube::ObjectList> listed = co_await api.list(doomed.resource, doomed.key.ns, selection);
  if (!listed) co_return listed.error();
  co_return listed->items;
}

Task<kube::ApiResult<std::string>> remove_doomed(kube::Client& api, const Doomed& doomed) {
  auto present = co_await find_doomed(api, doomed);
  if (!present) co_return present.error();
  // In the foreground, a DaemonSet stays until its pods are gone.
  const kube::DeleteOptions options{.propagation = doomed.resource == kube::kDaemonSets ? "Foreground" : "Background"};
  for (const kube::Object& object : *present) {
    if (object.deleting()) continue;
    const kube::ApiResult<> removed = co_await api.remove(doomed.resource, object.key(), options);
    if (!removed && !removed.error().not_found()) co_return removed.error();
  }
  if (!present->empty()) present = co_await find_doomed(api, doomed);
  if (!present) co_return present.error();
  co_return present->empty() ? std::string() : fmt::format("{} {}", doomed.resource.kind, present->front().name());
}

}  // namespace

Task<kube::ApiResult<std::string>> tear_down(kube::Client& api, Wanted wanted, std::string ns) {
  const std::vector<Doomed> order = in_order_of_deletion(wanted, ns);
  for (const Doomed& doomed : order) {
    const kube::ApiResult<std::string> remaining = co_await remove_doomed(api, doomed);
    if (!remaining || !remaining->empty()) co_return remaining;
  }
  co_return std::string();
}

}  // namespace fauxlet::controllers::lvm
