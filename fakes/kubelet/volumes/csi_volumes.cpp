#include "fakes/kubelet/volumes/csi_volumes.hpp"

#include <fmt/format.h>

#include "fakes/kubelet/checkpoint.hpp"
#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fakes/platform/csi_names.hpp"
#include "fauxlet/core/waiting.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kVolumeRestored("kubelet/volume-restored",
                            "A kubelet finds a CSI volume that an earlier one had published");

std::vector<std::string> paths_in(const Files& files, const std::string& directory) {
  std::vector<std::string> paths = files.list(directory).value_or({});
  for (std::string& path : paths) path = join_path(directory, path);
  return paths;
}

}  // namespace

void CsiVolumes::restore() {
  const Files& files = context_.host.files();
  const auto noted_in = [this](const std::string& directory) {
    const Json note = read_checkpoint(context_, join_path(directory, kVolumeNote));
    return std::pair(note.is_null() ? nullptr : volume_for(note["driverName"].str(), note["volumeHandle"].str()), note);
  };
  for (const std::string& pod : paths_in(files, std::string(kPodsDirectory))) {
    for (const char* part : {"/volumes/kubernetes.io~csi", "/volumeDevices/kubernetes.io~csi"}) {
      for (const std::string& directory : paths_in(files, pod + part)) {
        const auto [volume, note] = noted_in(directory);
        if (!volume) continue;
        context_.executor.reach(kVolumeRestored);
        add_user(volume, base_name(pod));
        volume->attachable = note.has("attachmentID");
        volume->publications[base_name(pod)] = {directory, note["targetPath"].str()};
      }
    }
  }
  for (const std::string& driver : paths_in(files, std::string(kCsiDirectory))) {
    for (const std::string& directory : paths_in(files, driver)) {
      const auto [volume, note] = noted_in(directory);
      if (!volume) continue;
      volume->attachable = note.has("attachmentID");
      volume->staging_path = note["stagingPath"].str();
      if (volume->users.empty()) context_.executor.spawn(release(volume));
    }
  }
  report_volumes_in_use();
}

CsiVolumes::VolumePtr CsiVolumes::volume_for(const std::string& driver, const std::string& handle) {
  VolumePtr& volume = volumes_[kube::unique_volume_name(driver, handle)];
  if (!volume) {
    volume = std::make_shared<Volume>(context_.executor);
    volume->driver = driver;
    volume->handle = handle;
  }
  return volume;
}

void CsiVolumes::add_user(const VolumePtr& volume, const std::string& pod_uid) {
  if (volume->users.insert(pod_uid).second) by_pod_[pod_uid].push_back(volume);
}

void CsiVolumes::report_volumes_in_use() {
  std::vector<std::string> names;
  for (const auto& [name, volume] : volumes_) {
    if (volume->attachable) names.push_back(name);
  }
  node_.set_volumes_in_use(std::move(names));
}

Task<Result<>> CsiVolumes::unmount(std::string pod_uid) {
  Result<> outcome;
  const std::vector<VolumePtr> volumes = by_pod_[pod_uid];
  for (const VolumePtr& volume : volumes) {
    co_await volume->calls.lock();
    const Result<> unpublished = co_await unpublish(volume, pod_uid);
    volume->calls.unlock();
    if (!unpublished) {
      outcome = unpublished;
    } else if (volume->users.erase(pod_uid) > 0 && volume->users.empty()) {
      context_.executor.spawn(release(volume));
    }
  }
  if (outcome) by_pod_.erase(pod_uid);
  co_return outcome;
}

Task<Result<>> CsiVolumes::unpublish(VolumePtr volume, std::string pod_uid) {
  if (!volume->publications.contains(pod_uid)) co_return Result<>();
  const std::string directory = volume->publications.at(pod_uid).first;
  const plugin::CsiVolumePath published{volume->handle, volume->publications.at(pod_uid).second};
  const auto channel = plugins_.channel(volume->driver);
  if (!channel) co_return channel.error();
  const auto done = co_await (*channel)->csi_node().node_unpublish_volume(published);
  if (!done) co_return Error{done.error().str()};
  const Result<> cleaned = clean_up(published.path, directory);
  if (cleaned) volume->publications.erase(pod_uid);
  co_return cleaned;
}

// A pod that takes the volume into use meanwhile ends this.
Task<> CsiVolumes::release(VolumePtr volume) {
  if (std::exchange(volume->releasing, true)) co_return;
  for (int failures = 1; volume->users.empty(); ++failures) {
    co_await volume->calls.lock();
    const Result<> unstaged = co_await unstage(volume);
    volume->calls.unlock();
    if (unstaged && volume->users.empty()) {
      volumes_.erase(kube::unique_volume_name(volume->driver, volume->handle));
      if (volume->attachable) report_volumes_in_use();
      co_return;
    }
    if (unstaged) break;
    context_.executor.log(fmt::format("cannot unstage volume {}: {}", volume->handle, unstaged.error().message));
    co_await sleep(context_.executor, kOperationBackOff.after(failures), Wait::Retry);
  }
  volume->releasing = false;
}

Task<Result<>> CsiVolumes::unstage(VolumePtr volume) {
  if (!volume->users.empty() || volume->staging_path.empty()) co_return Result<>();
  const auto channel = plugins_.channel(volume->driver);
  if (!channel) co_return channel.error();
  volume->staged = false;
  const plugin::CsiVolumePath staged{volume->handle, volume->staging_path};
  const auto done = co_await (*channel)->csi_node().node_unstage_volume(staged);
  if (!done) co_return Error{done.error().str()};
  const Result<> cleaned = clean_up(staged.path, csi_volume_directory(volume->driver, volume->handle));
  if (cleaned) volume->staging_path.clear();
  co_return cleaned;
}

Result<> CsiVolumes::clean_up(const std::string& path, const std::string& directory) {
  Files& files = context_.host.files();
  if (context_.host.disk().mounts().at(path) == nullptr && !files.list(path).value_or({}).empty())
    return Error{fmt::format("remove {}: directory not empty", path)};
  const Result<> removed = files.remove(path);
  return removed ? files.remove(directory) : removed;
}

}  // namespace fauxlet::fakes::kubelet
