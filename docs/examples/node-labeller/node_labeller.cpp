#include "node_labeller.hpp"

#include <algorithm>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/leadership.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace {

using fauxlet::Json;
using fauxlet::Task;
namespace kube = fauxlet::kube;

constexpr std::string_view kLabel = "example.com/has-devices";

Task<kube::Outcome> reconcile(kube::Client& api, const kube::Informer& slices, kube::Key node) {
  const bool has_devices = std::ranges::any_of(
      slices.all(), [&](const kube::ResourceSlice& slice) { return slice.node_name() == node.name; });
  Json patch;
  patch.set_at({"metadata", "labels", kLabel}, has_devices ? Json("true") : Json());
  const kube::ApiResult<kube::Object> patched = co_await api.patch(kube::kNodes, node, kube::PatchType::Merge, patch);
  if (!patched && !patched.error().not_found()) co_return patched.error();
  co_return kube::Outcome::done();
}

}  // namespace

Task<int> label_nodes(fauxlet::Process& process) {
  std::vector<std::string> args = process.args;
  const auto lease = kube::lease_if_asked(process, args, "node-labeller");
  if (!lease) {
    process.executor.log(lease.error().message);
    co_return 2;
  }
  kube::Leadership leadership(process, *lease);

  kube::Informers informers(process.executor, process.api);
  kube::Informer& slices = informers.of(kube::kResourceSlices);
  kube::WorkQueue queue(process.executor, {.name = "node"},
                        [&](kube::Key node) { return reconcile(leadership.api(), slices, std::move(node)); });
  queue.follow(informers.of(kube::kNodes));
  slices.on_change([&](const kube::ResourceSlice& before, const kube::ResourceSlice& after) {
    const std::string& node = (after ? after : before).node_name();
    if (!node.empty()) queue.add({"", node});
  });

  co_await informers.synced();
  const fauxlet::Callback lead = [&queue] { queue.start(); };
  const fauxlet::Result<> held = co_await leadership.hold(lead);
  co_return held ? 0 : 1;
}
