#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "fakes/kubelet/containers/pod_inputs.hpp"
#include "fakes/kubelet/containers/volume_content.hpp"
#include "fakes/kubelet/context.hpp"

namespace fauxlet::fakes::kubelet {

/// Has a directory for each pod, named by its UID.
inline constexpr std::string_view kPodsDirectory = "/var/lib/kubelet/pods";

/// A volume that the volume manager has mounted.
struct MountedVolume {
  std::string path;
  bool read_only = false;
};
/// By their names in the pod.
using MountedVolumes = std::map<std::string, MountedVolume>;

/// Whether an entry of a pod's `spec.volumes` is the volume manager's, and not made of the kubelet's own files.
inline bool is_managed_volume(const Json& entry) {
  return entry.has("persistentVolumeClaim") || entry.has("ephemeral") || entry.has("csi");
}
/// A volume that no container uses is not set up.
bool is_mounted(const kube::Pod& pod, const std::string& volume);
/// The directory that has a directory for each emptyDir volume of a pod.
std::string empty_dirs_of(const std::string& pod_uid);
/// Makes the path if its type says so.
Result<> check_host_path(const Json& host_path, Files& files);

/// One pod's directory on the node: its volumes, its hosts file and its termination logs.
class PodFiles {
 public:
  PodFiles(Context& context, const std::string& pod_uid);

  /// Sets up the volumes that containers use and brings their files up to date. False, after an event, while one
  /// of them has never been set up.
  bool set_up_volumes(const PodInputs& around);
  void adopt(const MountedVolumes& mounted);
  void tear_down_volumes();

  /// Adds the container's mounts to `config`, whose variables must be complete.
  Result<> add_mounts(const Json& container, const PodInputs& around, runtime::ContainerConfig& config);
  /// What an instance that has exited left as its last words.
  std::string termination_message(const runtime::ContainerStatus& instance) const;

 private:
  struct Volume {
    std::string path;
    /// The kubelet writes its files, and containers only read them.
    bool projected = false;
    VolumeFiles files;
    bool read_only = false;
  };

  Result<> set_up(const Json& spec, const PodInputs& around);
  Result<> fetch_token(const PodInputs& around);
  /// Leaves the directory itself in place, since a container may have it mounted.
  Result<> write_files(const Volume& volume);
  Result<> put_volume_file(const std::string& path, const VolumeFile& file);
  Result<std::string> source_of(const Json& mount, std::size_t index, const runtime::ContainerConfig& config);

  Context& context_;
  std::string directory_;
  std::string token_;
  std::map<std::string, Volume> volumes_;
};

}  // namespace fauxlet::fakes::kubelet
