#pragma once

#include <functional>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::fakes::host {

struct DialOptions {
  /// The socket on the node.
  std::string path;
  /// The driver or resource, as faults and call records name it.
  std::string plugin;
  /// Of each call.
  Duration deadline = 45s;
};

/// A client's end of a socket. Like a gRPC channel, each call goes to whoever listens on the path by then, and
/// fails as unavailable if nobody does. Either side may crash at any time, and a call outlives its channel.
class Channel {
 public:
  virtual ~Channel() = default;

  /// None is null. A stream may end silently when its peer goes.
  virtual plugin::Services services() = 0;

  plugin::Registration& registration() { return *services().registration; }
  plugin::DraPlugin& dra(plugin::DraVersion version) {
    return *(version == plugin::DraVersion::V1 ? services().dra_v1 : services().dra_v1beta1);
  }
  plugin::DevicePlugin& device_plugin() { return *services().device_plugin; }
  plugin::DraHealth& dra_health(std::string_view service = plugin::kDraHealthService) {
    return *(service == plugin::kDraHealthServiceV1 ? services().dra_health_v1 : services().dra_health);
  }
  plugin::DevicePluginRegistrar& registrar() { return *services().registrar; }
  plugin::PodResourcesLister& pod_resources() { return *services().pod_resources; }
  plugin::CsiNode& csi_node() { return *services().csi_node; }

  virtual bool connected() const = 0;
  /// Told on the caller's executor, in order, each time that a listener comes or goes.
  virtual Subscription on_connection(std::function<void(bool connected)> handler) = 0;
};

}  // namespace fauxlet::fakes::host
