#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"

namespace fauxlet::plugin {

inline constexpr std::string_view kPodResourcesSocket = "/var/lib/kubelet/pod-resources/kubelet.sock";

/// Devices of one device plugin.
struct ResourceDevices {
  std::string resource_name;
  std::vector<std::string> device_ids;

  bool operator==(const ResourceDevices&) const = default;
};

struct ClaimedDevice {
  std::string driver_name;
  std::string pool_name;
  std::string device_name;
  std::vector<std::string> cdi_device_ids;
  /// Empty unless several claims share the device.
  std::string share_id;

  bool operator==(const ClaimedDevice&) const = default;
};

struct ClaimResources {
  std::string ns;
  std::string name;
  std::vector<ClaimedDevice> devices;

  bool operator==(const ClaimResources&) const = default;
};

struct ContainerResources {
  std::string name;
  std::vector<ResourceDevices> devices;
  std::vector<ClaimResources> claims;

  bool operator==(const ContainerResources&) const = default;
};

struct PodResources {
  std::string ns;
  std::string name;
  std::vector<ContainerResources> containers;

  bool operator==(const PodResources&) const = default;
};

/// The service `v1.PodResourcesLister`, which the kubelet serves on `kPodResourcesSocket`. It lists no CPUs and no
/// memory, like a kubelet whose managers for them have the policy "none".
class PodResourcesLister {
 public:
  virtual ~PodResourcesLister() = default;

  virtual Task<RpcResult<std::vector<PodResources>>> list() = 0;
  virtual Task<RpcResult<PodResources>> get(std::string ns, std::string name) = 0;
  /// The healthy devices of all device plugins, in use or not.
  virtual Task<RpcResult<std::vector<ResourceDevices>>> allocatable() = 0;
};

}  // namespace fauxlet::plugin
