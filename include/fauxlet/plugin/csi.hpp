#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::plugin {

inline constexpr std::string_view kCsiPluginType = "CSIPlugin";

using CsiMap = std::map<std::string, std::string>;

/// The numbers are those of the CSI specification.
enum class CsiAccessMode : std::uint8_t {
  Unknown = 0,
  SingleNodeWriter = 1,
  SingleNodeReaderOnly = 2,
  MultiNodeReaderOnly = 3,
  MultiNodeSingleWriter = 4,
  MultiNodeMultiWriter = 5,
  SingleNodeSingleWriter = 6,
  SingleNodeMultiWriter = 7,
};

/// The numbers are those of the CSI specification.
enum class CsiNodeCapability : std::uint8_t {
  StageUnstageVolume = 1,
  GetVolumeStats = 2,
  ExpandVolume = 3,
  VolumeCondition = 4,
  SingleNodeMultiWriter = 5,
  VolumeMountGroup = 6,
};

using CsiNodeCapabilities = std::set<CsiNodeCapability>;

struct CsiNodeInfo {
  std::string node_id;
  /// Zero stands for no limit.
  std::int64_t max_volumes = 0;
  CsiMap topology;
  bool operator==(const CsiNodeInfo&) const = default;
};

/// How a volume is to be used. A block volume has no file system type, flags or group.
struct CsiVolumeCapability {
  CsiAccessMode access_mode = CsiAccessMode::SingleNodeWriter;
  bool block = false;
  std::string fs_type;
  std::vector<std::string> mount_flags;
  std::string mount_group;
  bool operator==(const CsiVolumeCapability&) const = default;
};

struct CsiStageRequest {
  std::string volume_id;
  std::string staging_path;
  CsiVolumeCapability capability;
  CsiMap volume_context;
  CsiMap publish_context;
  CsiMap secrets;
  bool operator==(const CsiStageRequest&) const = default;
};

struct CsiPublishRequest {
  /// Its staging path is empty unless the plugin stages the volume.
  CsiStageRequest volume;
  std::string target_path;
  bool read_only = false;
  bool operator==(const CsiPublishRequest&) const = default;
};

/// A volume at its staging path, or at a target path.
struct CsiVolumePath {
  std::string volume_id;
  std::string path;
  bool operator==(const CsiVolumePath&) const = default;
};

/// The service `csi.v1.Node`. Every call must be idempotent. Paths are the node's.
class CsiNode {
 public:
  virtual ~CsiNode() = default;
  virtual Task<RpcResult<CsiNodeInfo>> node_get_info() = 0;
  virtual Task<RpcResult<CsiNodeCapabilities>> node_get_capabilities() = 0;
  /// The kubelet stages and unstages only for a plugin that has `StageUnstageVolume`.
  virtual Task<RpcResult<>> node_stage_volume(CsiStageRequest request) = 0;
  virtual Task<RpcResult<>> node_unstage_volume(CsiVolumePath staged) = 0;
  /// The plugin makes the target path, whose parent exists.
  virtual Task<RpcResult<>> node_publish_volume(CsiPublishRequest request) = 0;
  virtual Task<RpcResult<>> node_unpublish_volume(CsiVolumePath published) = 0;
};

}  // namespace fauxlet::plugin
