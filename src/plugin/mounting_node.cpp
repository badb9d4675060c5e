#include "src/plugin/mounting_node.hpp"

#include "fauxlet/core/text.hpp"

namespace fauxlet::plugin {

Task<RpcResult<CsiNodeInfo>> MountingNode::node_get_info() { co_return info_; }

Task<RpcResult<CsiNodeCapabilities>> MountingNode::node_get_capabilities() {
  CsiNodeCapabilities capabilities;
  if (stages_) capabilities.insert(CsiNodeCapability::StageUnstageVolume);
  co_return capabilities;
}

// A block volume has no file system to share, and is published straight from its source.
Task<RpcResult<>> MountingNode::node_stage_volume(CsiStageRequest request) {
  const Result<std::string> source = locate_(request);
  if (!source) co_return RpcError{RpcCode::NotFound, source.error().message};
  if (request.capability.block) co_return RpcResult<>();
  co_return co_await put_on(*source, request.staging_path, false, false);
}

Task<RpcResult<>> MountingNode::node_publish_volume(CsiPublishRequest request) {
  const CsiStageRequest& volume = request.volume;
  const bool from_stage = !volume.staging_path.empty() && !volume.capability.block;
  if (from_stage) {
    const bool staged = co_await is_mounted(volume.staging_path);
    if (!staged) co_return RpcError{RpcCode::FailedPrecondition, "volume " + volume.volume_id + " is not staged"};
  }
  const Result<std::string> source = from_stage ? volume.staging_path : locate_(volume);
  if (!source) co_return RpcError{RpcCode::NotFound, source.error().message};
  co_return co_await put_on(*source, request.target_path, volume.capability.block, request.read_only);
}

Task<RpcResult<>> MountingNode::node_unpublish_volume(CsiVolumePath published) {
  const RpcResult<> unmounted = co_await take_off(published.path);
  if (!unmounted) co_return unmounted;
  if (const Result<> removed = process_.files.remove(published.path); !removed)
    co_return RpcError{RpcCode::Internal, removed.error().message};
  co_return RpcResult<>();
}

Task<bool> MountingNode::is_mounted(std::string path) {
  const std::vector<std::string> command = {"mountpoint", "-q", std::move(path)};
  const RpcResult<> found = co_await run(command);
  co_return found.ok();
}

Task<RpcResult<>> MountingNode::put_on(std::string source, std::string target, bool block, bool read_only) {
  const bool mounted = co_await is_mounted(target);
  if (mounted) co_return RpcResult<>();
  const Result<> made = block ? process_.files.write(target, "") : process_.files.make_directories(target);
  if (!made) co_return RpcError{RpcCode::Internal, made.error().message};
  std::vector<std::string> command = {"mount", "-o", read_only ? "ro" : "rw"};
  if (source.empty()) {
    command.insert(command.end(), {"-t", "tmpfs", "tmpfs", target});
  } else if (block || !source.starts_with("/dev/")) {
    command.insert(command.end(), {"--bind", source, target});
  } else {
    command.insert(command.end(), {source, target});
  }
  co_return co_await run(command);
}

Task<RpcResult<>> MountingNode::take_off(std::string target) {
  const bool mounted = co_await is_mounted(target);
  if (!mounted) co_return RpcResult<>();
  const std::vector<std::string> command = {"umount", target};
  co_return co_await run(command);
}

Task<RpcResult<>> MountingNode::run(std::vector<std::string> command) {
  const CommandResult result = co_await process_.commands.run(std::move(command));
  if (result.exit_code != 0) co_return RpcError{RpcCode::Internal, std::string(trim(result.errors))};
  co_return RpcResult<>();
}

}  // namespace fauxlet::plugin
