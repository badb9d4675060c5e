#pragma once

#include <map>
#include <optional>
#include <string>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/device_plugins.hpp"
#include "fakes/kubelet/plugins/dra_drivers.hpp"
#include "fakes/kubelet/volumes/csi_plugins.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::fakes::kubelet {

/// Registers the plugin behind each socket in the registry directory, for as long as the socket is there.
class PluginWatcher {
 public:
  PluginWatcher(Context& context, DraDrivers& drivers, DevicePlugins& device_plugins, CsiPlugins& csi_plugins);

  /// Waits a little for the handshakes that are under way. For one waiter.
  Task<> finish_handshakes();

 private:
  struct Socket {
    Subscription present = Subscription::open();
    std::optional<plugin::PluginInfo> registered;
  };

  void on_socket(const std::string& path, bool present);
  Task<> keep_trying(std::string path, Subscription::Token present);
  Task<Result<>> shake_hands(std::string path, Subscription::Token present);
  Task<Result<>> add(plugin::PluginInfo info);
  void remove(const plugin::PluginInfo& info);
  void withdraw(Socket& socket);

  Context& context_;
  DraDrivers& drivers_;
  DevicePlugins& device_plugins_;
  CsiPlugins& csi_plugins_;
  std::map<std::string, Socket> sockets_;
  int handshakes_ = 0;
  Signal handshake_ended_;
  Subscription watch_;
};

}  // namespace fauxlet::fakes::kubelet
