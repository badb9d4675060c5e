#include "fakes/kubelet/kubelet.hpp"

#include <utility>

#include "fakes/host/sockets.hpp"
#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fakes/kubelet/node/node_reporter.hpp"
#include "fakes/kubelet/plugins/device_manager.hpp"
#include "fakes/kubelet/plugins/dra_drivers.hpp"
#include "fakes/kubelet/plugins/dra_manager.hpp"
#include "fakes/kubelet/plugins/plugin_watcher.hpp"
#include "fakes/kubelet/pods/pod_resources.hpp"
#include "fakes/kubelet/pods/pod_set.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

void make_kubelet_directories(Context& context) {
  for (const char* name : {"device-plugins", "plugins", "plugins_registry", "pod-resources", "pods"}) {
    const Result<> made = context.host.disk().make_directories(join_path(plugin::kKubeletRoot, name));
    if (!made) context.executor.log(made.error().message);
  }
}

}  // namespace

Task<> run_kubelet(Platform& platform, Executor& executor, kube::Client& api, host::Host& host,
                   runtime::Runtime& runtime, Options options) {
  const std::shared_ptr<void> real_connections = host.sockets().hold_real_connections();
  kube::EventRecorder events(executor, api, "kubelet", host.name());
  Context context{platform, executor, api, host, runtime, events};
  make_kubelet_directories(context);
  NodeReporter node(context);
  Signal health_changed(executor);
  DraDrivers drivers(context, [&health_changed] { health_changed.notify(); });
  DraManager claims(context, drivers);
  DeviceManager devices(context, [&node, &health_changed](DeviceCounts counts) {
    node.set_devices(std::move(counts));
    health_changed.notify();
  });
  SharedWatches watches(context);
  VolumeManager volumes(context, node);
  volumes.restore();

  // A restart takes its real course, since drivers and pods race with it. The first start has no such rivals.
  const bool restarted = co_await node.register_node();
  executor.spawn(volumes.plugins().introduce(node.node()));
  if (restarted) co_await sleep(executor, kProcessStartTime, Wait::Work);

  // A driver may publish as soon as it is registered, so the wipe comes first.
  co_await drivers.wipe_all_slices();
  devices.plugins().listen();
  PluginWatcher plugins(context, drivers, devices.plugins(), volumes.plugins());
  if (restarted) {
    co_await sleep(executor, kPodSourceStartTime, Wait::Work);
    // On the wall clock that wait passes in a moment, which must not put the pods ahead of an outside driver.
    if (platform.outside() != nullptr) co_await plugins.finish_handshakes();
  }

  PodSet pods(context, {node, claims, devices, watches, volumes}, options.claim_admission);
  const PodResourcesServer pod_resources(context, pods, claims, devices);
  if (platform.features().enabled(Gate::ResourceHealthStatus))
    executor.spawn(pods.follow_device_health(health_changed));
  co_await pods.run();
}

}  // namespace fauxlet::fakes::kubelet
