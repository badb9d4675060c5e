#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/node/node_status.hpp"
#include "fakes/kubelet/plugins/health_stream.hpp"
#include "fauxlet/plugin/device_plugin.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::fakes::kubelet {

/// The device plugins and their devices. Those of a plugin that has gone are unhealthy, and after five minutes
/// forgotten.
class DevicePlugins final : public plugin::DevicePluginRegistrar {
 public:
  DevicePlugins(Context& context, std::function<void()> on_change)
      : context_(context), on_change_(std::move(on_change)) {}

  /// Removes the plugins' sockets, which tells them to register again, and listens on kubelet.sock.
  void listen();
  Task<plugin::RpcResult<>> register_plugin(plugin::RegisterRequest request) override;

  /// Waits for the plugin to listen, and for its options.
  Task<Result<>> add(plugin::PluginInfo info);
  void remove(const plugin::PluginInfo& info);
  /// A resource from the checkpoint, whose plugin has yet to come back.
  void expect(const std::string& resource) { mark_absent(resource); }

  bool knows(const std::string& resource) const;
  std::set<std::string> known() const;
  std::set<std::string> healthy(const std::string& resource) const;
  DeviceCondition condition_of(const std::string& resource, const std::string& id) const;
  /// As its plugin last gave them.
  plugin::DevicePluginOptions options(const std::string& resource) const;
  /// Null while the plugin is away.
  std::shared_ptr<host::Channel> channel(const std::string& resource) const;
  DeviceCounts counts() const;

 private:
  struct Connection {
    std::string endpoint;
    std::shared_ptr<host::Channel> channel;
    plugin::DevicePluginOptions options;
    Subscription stream;
    Subscription watch;
  };
  struct Plugin {
    /// Calls go to the last. Only from Kubernetes 1.37 on can there be several.
    std::vector<Connection> connections;
    /// Those of the last connection, even if it has gone.
    plugin::DevicePluginOptions options;
    /// An ID that a list has both ways is in both, as in Kubernetes.
    std::set<std::string> healthy;
    std::set<std::string> unhealthy;
    bool listed = false;
    bool forgotten = false;
    Timer grace;
  };

  Task<bool> await_listener(std::shared_ptr<host::Channel> channel);
  Result<> connect(const std::string& resource, Connection connection);
  void on_devices(const std::string& resource, const std::vector<plugin::ListedDevice>& devices);
  void disconnect(std::string resource, std::string endpoint);
  void mark_absent(const std::string& resource);

  Context& context_;
  std::function<void()> on_change_;
  std::map<std::string, Plugin> plugins_;
  Subscription listener_;
};

}  // namespace fauxlet::fakes::kubelet
