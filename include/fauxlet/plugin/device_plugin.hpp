#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"
#include "fauxlet/plugin/stream_sink.hpp"

namespace fauxlet::plugin {

inline constexpr std::string_view kDevicePluginVersion = "v1beta1";
inline constexpr std::string_view kDevicePluginDirectory = "/var/lib/kubelet/device-plugins";
inline constexpr std::string_view kKubeletSocket = "/var/lib/kubelet/device-plugins/kubelet.sock";

struct ListedDevice {
  std::string id;
  bool healthy = true;

  bool operator==(const ListedDevice&) const = default;
};

struct AllocatedMount {
  std::string container_path;
  std::string host_path;
  bool read_only = false;
};

struct AllocatedDeviceNode {
  std::string container_path;
  std::string host_path;
  std::string permissions;
};

/// What one container needs in order to use its devices.
struct ContainerAllocation {
  std::map<std::string, std::string> env;
  std::vector<AllocatedMount> mounts;
  std::vector<AllocatedDeviceNode> device_nodes;
  std::map<std::string, std::string> annotations;
  std::vector<std::string> cdi_devices;
};

/// Which of the optional calls a plugin wants.
struct DevicePluginOptions {
  bool pre_start_required = false;
  bool offers_preferred_allocation = false;
};

/// The choice that the kubelet has for one container.
struct AllocationChoice {
  std::vector<std::string> available;
  std::vector<std::string> must_include;
  int size = 0;
};

/// The service `v1beta1.DevicePlugin`.
class DevicePlugin {
 public:
  using Sink = StreamSink<ListedDevice>;

  virtual ~DevicePlugin() = default;

  /// Sends the whole list now and whenever it changes, until the subscription is dropped. A kubelet drops a plugin that
  /// ends the stream.
  virtual Subscription list_and_watch(Sink send) = 0;
  /// For one container, which is how the kubelet asks.
  virtual Task<RpcResult<ContainerAllocation>> allocate(std::vector<std::string> device_ids) = 0;

  /// By default, a plugin wants neither of the calls below.
  virtual Task<RpcResult<DevicePluginOptions>> get_options();
  virtual Task<RpcResult<std::vector<std::string>>> preferred_allocation(AllocationChoice choice);
  virtual Task<RpcResult<>> pre_start_container(std::vector<std::string> device_ids);
};

struct RegisterRequest {
  std::string version;
  /// The name of the plugin's socket in `kDevicePluginDirectory`.
  std::string endpoint;
  std::string resource_name;
};

/// The service `v1beta1.Registration`, which the kubelet serves on `kKubeletSocket`.
class DevicePluginRegistrar {
 public:
  virtual ~DevicePluginRegistrar() = default;

  virtual Task<RpcResult<>> register_plugin(RegisterRequest request) = 0;
};

}  // namespace fauxlet::plugin
