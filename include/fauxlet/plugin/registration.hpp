#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::plugin {

inline constexpr std::string_view kKubeletRoot = "/var/lib/kubelet";
/// The kubelet asks every socket that appears here who it is.
inline constexpr std::string_view kRegistryDirectory = "/var/lib/kubelet/plugins_registry";

inline constexpr std::string_view kDraPluginType = "DRAPlugin";
inline constexpr std::string_view kDevicePluginType = "DevicePlugin";

struct PluginInfo {
  std::string type;
  /// The driver, or a device plugin's resource.
  std::string name;
  /// The socket of its service, as the kubelet sees it; empty for the registration socket itself.
  std::string endpoint;
  std::vector<std::string> supported_versions;
};

struct RegistrationStatus {
  bool registered = false;
  std::string error;
};

/// The service `pluginregistration.Registration`.
class Registration {
 public:
  virtual ~Registration() = default;

  virtual Task<RpcResult<PluginInfo>> get_info() = 0;
  virtual Task<RpcResult<>> notify_registration_status(RegistrationStatus status) = 0;
};

}  // namespace fauxlet::plugin
