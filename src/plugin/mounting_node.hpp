#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fauxlet/core/process.hpp"
#include "fauxlet/plugin/csi.hpp"

namespace fauxlet::plugin {

/// A CSI node service that mounts a directory or a block device of its node for each volume. It keeps no state but the
/// mounts, so it may be restarted at any time.
class MountingNode final : public CsiNode {
 public:
  using Locator = std::function<Result<std::string>(const CsiStageRequest& volume)>;

  /// `locate` gives the path of a volume's data. One beneath /dev is a block device, and an empty one a new tmpfs.
  MountingNode(Process& process, CsiNodeInfo info, bool stages, Locator locate)
      : process_(process), info_(std::move(info)), stages_(stages), locate_(std::move(locate)) {}

  Task<RpcResult<CsiNodeInfo>> node_get_info() override;
  Task<RpcResult<CsiNodeCapabilities>> node_get_capabilities() override;
  Task<RpcResult<>> node_stage_volume(CsiStageRequest request) override;
  Task<RpcResult<>> node_unstage_volume(CsiVolumePath staged) override { return take_off(staged.path); }
  Task<RpcResult<>> node_publish_volume(CsiPublishRequest request) override;
  Task<RpcResult<>> node_unpublish_volume(CsiVolumePath published) override;

 private:
  Task<bool> is_mounted(std::string path);
  Task<RpcResult<>> put_on(std::string source, std::string target, bool block, bool read_only);
  Task<RpcResult<>> take_off(std::string target);
  Task<RpcResult<>> run(std::vector<std::string> command);

  Process& process_;
  CsiNodeInfo info_;
  bool stages_;
  Locator locate_;
};

}  // namespace fauxlet::plugin
