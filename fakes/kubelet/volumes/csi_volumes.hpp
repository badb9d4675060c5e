#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "fakes/kubelet/node/node_reporter.hpp"
#include "fakes/kubelet/volumes/csi_plugins.hpp"
#include "fakes/kubelet/volumes/pod_volume.hpp"
#include "fauxlet/core/mutex.hpp"

namespace fauxlet::fakes::kubelet {

/// The CSI volumes that are, or may be, staged and published on the node. Before each call it notes on the disk what
/// the call may bring about, so that a later kubelet can undo it.
class CsiVolumes {
 public:
  CsiVolumes(Context& context, NodeReporter& node, CsiPlugins& plugins)
      : context_(context), node_(node), plugins_(plugins) {}

  /// Takes over what an earlier kubelet noted.
  void restore();
  /// One attempt to stage the volume, unless that is done, and to publish it. `driver` is its CSIDriver, or none.
  Task<MountResult> mount(PodVolume wanted, kube::Object driver);
  /// Whether the Node says that the volume is attached, and that this kubelet uses it.
  bool is_attached(const PodVolume& wanted) const;
  /// One attempt to unpublish the pod's volumes. Those that no pod uses any more are then unstaged in the background.
  Task<Result<>> unmount(std::string pod_uid);
  bool holds(const std::string& pod_uid) const { return by_pod_.contains(pod_uid); }

 private:
  /// A volume on this node. Calls for it are made one at a time.
  struct Volume {
    explicit Volume(Executor& executor) : calls(executor) {}

    std::string driver;
    std::string handle;
    bool attachable = false;
    /// Not empty if the volume may be staged there.
    std::string staging_path;
    /// This kubelet has seen it staged.
    bool staged = false;
    bool releasing = false;
    std::set<std::string> users;
    /// By pod UID, where it may be published: the directory that holds the note, and the target.
    std::map<std::string, std::pair<std::string, std::string>> publications;
    Mutex calls;
  };
  using VolumePtr = std::shared_ptr<Volume>;
  using Channel = std::shared_ptr<host::Channel>;

  VolumePtr volume_for(const std::string& driver, const std::string& handle);
  void add_user(const VolumePtr& volume, const std::string& pod_uid);
  void report_volumes_in_use();

  // These are in csi_mounting.cpp.
  Task<MountResult> stage_and_publish(VolumePtr volume, PodVolume wanted, kube::Object driver, kube::Object attachment);
  Task<Result<>> stage(VolumePtr volume, Channel channel, PodVolume wanted, plugin::CsiStageRequest common);
  Task<Result<std::string>> publish(VolumePtr volume, Channel channel, PodVolume wanted, kube::Object driver,
                                    plugin::CsiStageRequest common);

  Task<Result<>> unpublish(VolumePtr volume, std::string pod_uid);
  Task<> release(VolumePtr volume);
  Task<Result<>> unstage(VolumePtr volume);
  /// Removes a staging or target path, which the plugin must have left empty, and then the note's directory.
  Result<> clean_up(const std::string& path, const std::string& directory);

  Context& context_;
  NodeReporter& node_;
  CsiPlugins& plugins_;
  /// By the name that a Node's status has for it.
  std::map<std::string, VolumePtr> volumes_;
  std::map<std::string, std::vector<VolumePtr>> by_pod_;
};

inline constexpr std::string_view kVolumeNote = "vol_data.json";

}  // namespace fauxlet::fakes::kubelet
