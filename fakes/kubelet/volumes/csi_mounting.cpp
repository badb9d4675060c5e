#include <fmt/format.h>

#include "fakes/kubelet/checkpoint.hpp"
#include "fakes/kubelet/volumes/csi_requests.hpp"
#include "fakes/kubelet/volumes/csi_volumes.hpp"
#include "fakes/platform/csi_names.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

/// After any other failure, Kubernetes takes it that the call has changed nothing.
bool may_have_taken_effect(const plugin::RpcError& error) {
  using plugin::RpcCode;
  return error.code == RpcCode::Canceled || error.code == RpcCode::DeadlineExceeded ||
         error.code == RpcCode::Unavailable || error.code == RpcCode::ResourceExhausted ||
         error.code == RpcCode::Aborted;
}

const char* staging_operation(const PodVolume& wanted) {
  return wanted.block() ? "MapVolume.SetUpDevice" : "MountVolume.MountDevice";
}

const char* publishing_operation(const PodVolume& wanted) {
  return wanted.block() ? "MapVolume.MapPodDevice" : "MountVolume.SetUp";
}

/// Kubernetes first asks for a persistent volume's plugin in order to stage it, and for an inline one's to publish it.
MountFailure plugin_missing(const PodVolume& wanted, const Error& error) {
  if (!wanted.volume)
    return {publishing_operation(wanted),
            "kubernetes.io/csi: mounter.SetUpAt failed to get CSI client: " + error.message};
  const char* const step = wanted.block() ? "blockMapper.SetUpDevice failed to get CSI client"
                                          : "attacher.MountDevice failed to create newCsiDriverClient";
  return {staging_operation(wanted), fmt::format("kubernetes.io/csi: {}: {}", step, error.message)};
}

Json note_on(const PodVolume& wanted, const std::string& handle, bool attachable, const std::string& node) {
  const std::string& driver = wanted.csi()["driver"].str();
  Json note = Json::map({{"driverName", driver},
                         {"nodeName", node},
                         {"specVolID", wanted.name()},
                         {"volumeHandle", handle},
                         {"volumeLifecycleMode", wanted.volume ? "Persistent" : "Ephemeral"}});
  if (attachable) note.set("attachmentID", attachment_name(driver, handle, node));
  return note;
}

}  // namespace

bool CsiVolumes::is_attached(const PodVolume& wanted) const {
  const std::string name = kube::unique_volume_name(wanted.csi()["driver"].str(), wanted.csi()["volumeHandle"].str());
  const Json status = node_.node().status();
  return status["volumesInUse"].contains(name) && !status["volumesAttached"].item_with("name", name).is_null();
}

Task<MountResult> CsiVolumes::mount(PodVolume wanted, kube::Object driver) {
  const VolumePtr volume = volume_for(wanted.csi()["driver"].str(), csi_handle_of(wanted));
  add_user(volume, wanted.pod.uid());
  const bool attachable = wanted.volume && kube::needs_attachment(driver);
  if (std::exchange(volume->attachable, attachable) != attachable) report_volumes_in_use();

  kube::ApiResult<kube::Object> attachment = kube::Object();
  if (attachable) {
    if (!is_attached(wanted)) co_return MountFailure();
    const kube::Key key{"", attachment_name(volume->driver, volume->handle, context_.host.name())};
    attachment = co_await context_.api.get(kube::kVolumeAttachments, key);
    if (!attachment || !attachment->status()["attached"].boolean()) {
      const std::string why =
          attachment ? fmt::format("is not attached for volume attachment {}", key.name)
                     : fmt::format("has GET error for volume attachment {}: {}", key.name, attachment.error().message);
      co_return MountFailure{"MountVolume.WaitForAttach", fmt::format("volume {} {}", volume->handle, why)};
    }
  }
  co_await volume->calls.lock();
  MountResult mounted = co_await stage_and_publish(volume, wanted, driver, *attachment);
  volume->calls.unlock();
  co_return mounted;
}

Task<MountResult> CsiVolumes::stage_and_publish(VolumePtr volume, PodVolume wanted, kube::Object driver,
                                                kube::Object attachment) {
  const bool shared = volume->publications.size() > volume->publications.count(wanted.pod.uid());
  if (shared && wanted.volume.spec()["accessModes"].contains("ReadWriteOncePod")) {
    co_return MountFailure{publishing_operation(wanted),
                           "volume uses the ReadWriteOncePod access mode and is already in use by another pod"};
  }
  const auto channel = plugins_.channel(volume->driver);
  if (!channel) co_return plugin_missing(wanted, channel.error());
  if (const Result<> allowed = check_lifecycle_mode(wanted, driver); !allowed) {
    co_return MountFailure{
        publishing_operation(wanted),
        "kubernetes.io/csi: mounter.SetupAt failed to check volume lifecycle mode: " + allowed.error().message};
  }
  const auto capabilities = co_await (*channel)->csi_node().node_get_capabilities();
  if (!capabilities)
    co_return MountFailure{wanted.volume ? staging_operation(wanted) : "MountVolume.SetUp", capabilities.error().str()};

  const plugin::CsiStageRequest common = describe_volume(wanted, *capabilities, attachment);
  if (!common.staging_path.empty() && !volume->staged) {
    const Result<> staged = co_await stage(volume, *channel, wanted, common);
    if (!staged) co_return MountFailure{staging_operation(wanted), staged.error().message};
  }
  const Result<std::string> target = co_await publish(volume, *channel, wanted, driver, common);
  if (!target) co_return MountFailure{publishing_operation(wanted), target.error().message};
  co_return *target;
}

Task<Result<>> CsiVolumes::stage(VolumePtr volume, Channel channel, PodVolume wanted, plugin::CsiStageRequest common) {
  const auto request = co_await stage_request(context_, wanted, common);
  if (!request) co_return request.error();
  const std::string directory = csi_volume_directory(volume->driver, volume->handle);
  Json note = note_on(wanted, volume->handle, volume->attachable, context_.host.name());
  note.set("stagingPath", common.staging_path);
  Result<> noted = context_.host.files().make_directories(common.staging_path);
  if (noted) noted = write_checkpoint(context_, join_path(directory, kVolumeNote), note);
  if (!noted) co_return noted;

  const bool first = std::exchange(volume->staging_path, common.staging_path).empty();
  const auto done = co_await channel->csi_node().node_stage_volume(*request);
  volume->staged = done.ok();
  if (done) co_return Result<>();
  if (first && !may_have_taken_effect(done.error())) {
    volume->staging_path.clear();
    std::ignore = clean_up(common.staging_path, directory);
  }
  co_return Error{done.error().str()};
}

Task<Result<std::string>> CsiVolumes::publish(VolumePtr volume, Channel channel, PodVolume wanted, kube::Object driver,
                                              plugin::CsiStageRequest common) {
  const auto request = co_await publish_request(context_, wanted, driver, common);
  if (!request) co_return request.error();
  const std::string directory = wanted.directory("csi");
  Json note = note_on(wanted, volume->handle, volume->attachable, context_.host.name());
  note.set("targetPath", request->target_path);
  Result<> noted = context_.host.files().make_directories(parent_path(request->target_path));
  if (noted) noted = write_checkpoint(context_, join_path(directory, kVolumeNote), note);
  if (!noted) co_return noted.error();

  const bool first = volume->publications.try_emplace(wanted.pod.uid(), directory, request->target_path).second;
  const auto done = co_await channel->csi_node().node_publish_volume(*request);
  if (done) co_return request->target_path;
  if (first && !may_have_taken_effect(done.error())) {
    volume->publications.erase(wanted.pod.uid());
    std::ignore = clean_up(request->target_path, directory);
  }
  co_return Error{done.error().str()};
}

}  // namespace fauxlet::fakes::kubelet
