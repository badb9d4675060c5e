#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/volumes/csi_volumes.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {

/// Mounts the persistent and CSI volumes of pods, each in a task of its own that tries until it succeeds.
class VolumeManager {
 public:
  VolumeManager(Context& context, NodeReporter& node);

  CsiPlugins& plugins() { return plugins_; }
  /// Takes over the volumes of an earlier kubelet.
  void restore() { csi_.restore(); }

  /// The pod's volumes, or none while one is not mounted. `on_mounted` is told of each until `unmount` is called.
  std::optional<MountedVolumes> mount(const kube::Pod& pod, const Callback& on_mounted);
  /// Ends when none of the pod's volumes is published any more, however long that takes.
  Task<> unmount(std::string pod_uid);
  bool holds(const std::string& pod_uid) const { return csi_.holds(pod_uid); }

 private:
  struct PodMounts {
    explicit PodMounts(Executor& executor) : idle(executor) {}

    Callback on_mounted;
    MountedVolumes mounted;
    /// What wakes the task of each volume, by its name in the pod.
    std::map<std::string, Signal> wakes;
    int tasks = 0;
    bool ending = false;
    Signal idle;
  };
  using Mounts = std::shared_ptr<PodMounts>;

  Task<> keep_mounted(Mounts mounts, kube::Pod pod, Json entry);
  Task<std::optional<PodVolume>> resolve(Mounts mounts, kube::Pod pod, Json entry);
  /// Sets `driver` to the CSIDriver that it has read.
  Task<MountResult> attempt(PodVolume wanted, kube::Object& driver);
  Task<> await_attachment(Mounts mounts, PodVolume wanted, Duration limit);

  Context& context_;
  NodeReporter& node_;
  CsiPlugins plugins_;
  CsiVolumes csi_;
  /// By pod UID; only pods that have such volumes.
  std::map<std::string, Mounts> pods_;
  /// The tasks that wait for the Node to change, by a ticket.
  std::map<std::uint64_t, Signal*> awaiting_node_;
  std::uint64_t tickets_ = 0;
};

}  // namespace fauxlet::fakes::kubelet
