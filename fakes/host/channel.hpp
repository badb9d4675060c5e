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

  virtual plugin::Registration& registration() = 0;
  virtual plugin::DraPlugin& dra(plugin::DraVersion version) = 0;
  /// A stream from `list_and_watch` ends silently when its peer goes.
  virtual plugin::DevicePlugin& device_plugin() = 0;
  /// As `device_plugin`.
  virtual plugin::DraHealth& dra_health() = 0;
  virtual plugin::DevicePluginRegistrar& registrar() = 0;
  virtual plugin::PodResourcesLister& pod_resources() = 0;

  virtual bool connected() const = 0;
  /// Told on the caller's executor, in order, each time that a listener comes or goes.
  virtual Subscription on_connection(std::function<void(bool connected)> handler) = 0;
};

}  // namespace fauxlet::fakes::host
