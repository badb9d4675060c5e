// A controller of one's own, linked into a simulation: it labels each node on which some driver publishes devices.
#include <algorithm>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "fauxlet/simulation.hpp"

namespace {

using fauxlet::Json;
using fauxlet::Task;
namespace kube = fauxlet::kube;

constexpr std::string_view kLabel = "example.com/has-devices";

constexpr std::string_view kManifests = R"(
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: node-labeller}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch, patch]}
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: node-labeller}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-labeller}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: node-labeller}
spec:
  selector: {matchLabels: {app: node-labeller}}
  template:
    metadata: {labels: {app: node-labeller}}
    spec: {containers: [{name: main, image: "example.com/node-labeller:1"}]}
)";

Task<kube::Outcome> reconcile(kube::Client& api, const kube::Informer& slices, kube::Key node) {
  const bool has_devices = std::ranges::any_of(
      slices.all(), [&](const kube::ResourceSlice& slice) { return slice.node_name() == node.name; });
  Json patch;
  patch.set_at({"metadata", "labels", kLabel}, has_devices ? Json("true") : Json());
  const kube::ApiResult<kube::Object> patched = co_await api.patch(kube::kNodes, node, kube::PatchType::Merge, patch);
  if (!patched && !patched.error().not_found()) co_return patched.error();
  co_return kube::Outcome::done();
}

Task<int> run(fauxlet::Process& process) {
  kube::Informers informers(process.executor, process.api);
  kube::Informer& slices = informers.of(kube::kResourceSlices);
  kube::WorkQueue queue(process.executor, {.name = "node"},
                        [&](kube::Key node) { return reconcile(process.api, slices, std::move(node)); });
  queue.follow(informers.of(kube::kNodes));
  slices.on_change([&](const kube::ResourceSlice& before, const kube::ResourceSlice& after) {
    const std::string& node = (after ? after : before).node_name();
    if (!node.empty()) queue.add({"", node});
  });

  co_await informers.synced();
  queue.start();
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const fauxlet::System labeller{.name = "node-labeller",
                                 .manifests = kManifests,
                                 .builtins = {{"node-labeller", "example.com/node-labeller:*", run}}};
  return fauxlet::run_command_line(argc, argv, {labeller});
}
