#include "src/wire/proto/csi.hpp"

#include <utility>

namespace fauxlet::wire::proto {
namespace {

/// The requests to stage and to publish share these fields, under different numbers.
template <class Message>
void write_volume(const plugin::CsiStageRequest& volume, Message& message) {
  message.set_volume_id(volume.volume_id);
  message.set_staging_path(volume.staging_path);
  write(volume.publish_context, *message.mutable_publish_context());
  write(volume.volume_context, *message.mutable_volume_context());
  write(volume.secrets, *message.mutable_secrets());
  CsiVolumeCapability& capability = *message.mutable_capability();
  capability.mutable_access()->set_mode(static_cast<int>(volume.capability.access_mode));
  if (volume.capability.block) {
    capability.mutable_block();
    return;
  }
  capability.mutable_mount()->set_fs_type(volume.capability.fs_type);
  capability.mutable_mount()->set_group(volume.capability.mount_group);
  write(volume.capability.mount_flags, *capability.mutable_mount()->mutable_flags());
}

template <class Message>
void read_volume(const Message& message, plugin::CsiStageRequest& volume) {
  volume.volume_id = message.volume_id();
  volume.staging_path = message.staging_path();
  read(message.publish_context(), volume.publish_context);
  read(message.volume_context(), volume.volume_context);
  read(message.secrets(), volume.secrets);
  const CsiVolumeCapability& capability = message.capability();
  const int mode = capability.access().mode();
  volume.capability = {.access_mode = static_cast<plugin::CsiAccessMode>(std::in_range<std::uint8_t>(mode) ? mode : 0),
                       .block = capability.has_block(),
                       .fs_type = capability.mount().fs_type(),
                       .mount_group = capability.mount().group()};
  read(capability.mount().flags(), volume.capability.mount_flags);
}

}  // namespace

void write(const plugin::CsiNodeInfo& info, CsiNodeInfo& message) {
  message.set_node_id(info.node_id);
  message.set_max_volumes(info.max_volumes);
  if (!info.topology.empty()) write(info.topology, *message.mutable_topology()->mutable_segments());
}

void read(const CsiNodeInfo& message, plugin::CsiNodeInfo& info) {
  info = {.node_id = message.node_id(), .max_volumes = message.max_volumes()};
  read(message.topology().segments(), info.topology);
}

void write(const plugin::CsiNodeCapabilities& capabilities, CsiNodeCapabilities& message) {
  for (const auto capability : capabilities)
    message.add_capabilities()->mutable_rpc()->set_type(static_cast<int>(capability));
}

void read(const CsiNodeCapabilities& message, plugin::CsiNodeCapabilities& capabilities) {
  for (const auto& capability : message.capabilities()) {
    const int type = capability.rpc().type();
    if (std::in_range<std::uint8_t>(type)) capabilities.insert(static_cast<plugin::CsiNodeCapability>(type));
  }
}

void write(const plugin::CsiStageRequest& request, CsiStageRequest& message) { write_volume(request, message); }
void read(const CsiStageRequest& message, plugin::CsiStageRequest& request) { read_volume(message, request); }

void write(const plugin::CsiPublishRequest& request, CsiPublishRequest& message) {
  write_volume(request.volume, message);
  message.set_target_path(request.target_path);
  message.set_read_only(request.read_only);
}

void read(const CsiPublishRequest& message, plugin::CsiPublishRequest& request) {
  request = {.target_path = message.target_path(), .read_only = message.read_only()};
  read_volume(message, request.volume);
}

void write(const plugin::CsiVolumePath& place, CsiVolumePath& message) {
  message.set_volume_id(place.volume_id);
  message.set_path(place.path);
}

void read(const CsiVolumePath& message, plugin::CsiVolumePath& place) { place = {message.volume_id(), message.path()}; }

}  // namespace fauxlet::wire::proto
