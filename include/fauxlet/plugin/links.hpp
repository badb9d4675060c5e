#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/csi.hpp"
#include "fauxlet/plugin/device_plugin.hpp"
#include "fauxlet/plugin/dra.hpp"
#include "fauxlet/plugin/nri.hpp"
#include "fauxlet/plugin/pod_resources.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::plugin {

/// What answers on one socket. A call to a service that is null fails as unimplemented.
struct Services {
  Registration* registration = nullptr;
  DraPlugin* dra_v1 = nullptr;
  DraPlugin* dra_v1beta1 = nullptr;
  DraHealth* dra_health = nullptr;
  DevicePlugin* device_plugin = nullptr;
  DevicePluginRegistrar* registrar = nullptr;
  PodResourcesLister* pod_resources = nullptr;
  CsiNode* csi_node = nullptr;
  DraHealth* dra_health_v1 = nullptr;
};

/// The seam between a plugin and its node's kubelet and runtime. Paths are Unix sockets as the program sees
/// them, and calls arrive on the program's executor.
class Links {
 public:
  virtual ~Links() = default;

  /// Listens until the subscription is dropped, in place of any stale socket; the directory must exist. The
  /// socket file stays until it is removed, as it does after a crash.
  virtual Result<Subscription> serve(std::string_view socket, Services services) = 0;

  virtual Task<RpcResult<>> register_device_plugin(std::string kubelet_socket, RegisterRequest request) = 0;

  /// Connects to the runtime and answers its calls. Ends when the connection does, with the reason.
  virtual Task<Error> run_nri(std::string socket, NriIdentity identity, NriPlugin& plugin) = 0;
};

}  // namespace fauxlet::plugin
