#include "fakes/kubelet/volumes/volume_manager.hpp"

#include <fmt/format.h>

#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kMountFailed("kubelet/mount-failed", "A pod waits because a persistent or CSI volume cannot be mounted");

}  // namespace

VolumeManager::VolumeManager(Context& context, NodeReporter& node)
    : context_(context), node_(node), plugins_(context), csi_(context, node, plugins_) {
  node.on_change([this] {
    for (const auto& [ticket, wake] : awaiting_node_) wake->notify();
  });
}

std::optional<MountedVolumes> VolumeManager::mount(const kube::Pod& pod, const Callback& on_mounted) {
  Mounts mounts;
  for (const Json& entry : pod.spec()["volumes"].items()) {
    const std::string& name = entry["name"].str();
    if (!is_managed_volume(entry) || !is_mounted(pod, name)) continue;
    if (!mounts) mounts = pods_.try_emplace(pod.uid(), std::make_shared<PodMounts>(context_.executor)).first->second;
    if (!mounts->wakes.try_emplace(name, context_.executor).second) continue;
    mounts->on_mounted = on_mounted;
    ++mounts->tasks;
    context_.executor.spawn(keep_mounted(mounts, pod, entry));
  }
  if (!mounts) return MountedVolumes();
  if (mounts->mounted.size() < mounts->wakes.size()) return std::nullopt;
  return mounts->mounted;
}

Task<std::optional<PodVolume>> VolumeManager::resolve(Mounts mounts, kube::Pod pod, Json entry) {
  const std::string name = entry["name"].str();
  for (int failures = 1; !mounts->ending; ++failures) {
    auto wanted = co_await resolve_volume(context_.api, pod, entry);
    if (wanted) co_return std::move(*wanted);
    context_.events.warning(pod, "FailedMount",
                            fmt::format("Unable to attach or mount volumes: unmounted volumes=[{0}], unattached "
                                        "volumes=[], failed to process volumes=[{0}]: {1}",
                                        name, wanted.error().message));
    const Duration pause = std::min(kOperationBackOff.after(failures), kSyncRetryPeriod);
    co_await mounts->wakes.at(name).wait_for(pause, Wait::Retry);
  }
  co_return std::nullopt;
}

Task<> VolumeManager::keep_mounted(Mounts mounts, kube::Pod pod, Json entry) {
  const std::string name = entry["name"].str();
  Signal& wake = mounts->wakes.at(name);
  const std::optional<PodVolume> wanted = co_await resolve(mounts, pod, entry);
  for (int failures = 0; wanted && !mounts->ending;) {
    kube::Object driver;
    const MountResult result = co_await attempt(*wanted, driver);
    if (result) {
      const bool fresh = mounts->mounted.try_emplace(name, MountedVolume{*result, wanted->read_only()}).second;
      if (fresh && !mounts->ending) mounts->on_mounted();
      if (!driver.spec()["requiresRepublish"].boolean()) break;
      failures = 0;
      co_await wake.wait_for(jittered(context_.executor.random(), kResyncPeriod), Wait::Periodic);
    } else if (result.error().operation.empty()) {
      co_await await_attachment(mounts, *wanted, kOperationBackOff.longest);
    } else {
      context_.executor.reach(kMountFailed);
      context_.events.warning(pod, wanted->block() ? "FailedMapVolume" : "FailedMount",
                              fmt::format("{} failed for volume {} : {}", result.error().operation,
                                          quote(wanted->name()), result.error().message));
      co_await wake.wait_for(kOperationBackOff.after(++failures), Wait::Retry);
    }
  }
  if (--mounts->tasks == 0) mounts->idle.notify();
}

Task<MountResult> VolumeManager::attempt(PodVolume wanted, kube::Object& driver) {
  if (!kube::is_reachable_from(wanted.volume, node_.node().labels())) {
    // The labels of a driver that has just registered may not have come back through the watch.
    co_await node_.refresh();
    if (!kube::is_reachable_from(wanted.volume, node_.node().labels()))
      co_return MountFailure{"MountVolume.NodeAffinity check", "no matching NodeSelectorTerms"};
  }
  if (wanted.csi().is_null()) co_return mount_without_driver(context_, wanted);
  const kube::Key key{"", wanted.csi()["driver"].str()};
  const auto found = co_await context_.api.get(kube::kCsiDrivers, key);
  if (!found && !found.error().not_found()) co_return MountFailure{"MountVolume.SetUp", found.error().message};
  if (found) driver = *found;
  co_return co_await csi_.mount(wanted, driver);
}

// The limit lets a CSIDriver that comes later spare the volume its attachment.
Task<> VolumeManager::await_attachment(Mounts mounts, PodVolume wanted, Duration limit) {
  Signal& wake = mounts->wakes.at(wanted.entry["name"].str());
  const std::uint64_t ticket = ++tickets_;
  awaiting_node_.emplace(ticket, &wake);
  for (bool woken = true; woken && !mounts->ending && !csi_.is_attached(wanted);)
    woken = co_await wake.wait_for(limit, Wait::Retry);
  awaiting_node_.erase(ticket);
}

Task<> VolumeManager::unmount(std::string pod_uid) {
  if (const auto entry = pods_.extract(pod_uid)) {
    const Mounts mounts = entry.mapped();
    mounts->ending = true;
    for (auto& [name, wake] : mounts->wakes) wake.notify();
    while (mounts->tasks > 0) co_await mounts->idle.wait();
  }
  unmount_without_driver(context_, pod_uid);
  for (int failures = 1; csi_.holds(pod_uid); ++failures) {
    const Result<> done = co_await csi_.unmount(pod_uid);
    if (done) break;
    context_.executor.log("cannot unpublish a volume of pod " + pod_uid + ": " + done.error().message);
    co_await sleep(context_.executor, kOperationBackOff.after(failures), Wait::Retry);
  }
}

}  // namespace fauxlet::fakes::kubelet
