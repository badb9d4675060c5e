#include "fakes/kubelet/plugins/device_plugins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/kubelet/delays.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr Duration kDevicePluginDialLimit = 10s;

}  // namespace

void DevicePlugins::listen() {
  host::Disk& disk = context_.host.disk();
  Result<> ready;
  for (const std::string& socket : disk.find(plugin::kDevicePluginDirectory, FileType::Socket)) {
    if (ready) ready = disk.remove(socket);
  }
  plugin::Services services;
  services.registrar = this;
  auto listener = ready ? context_.host.serve(context_.executor, plugin::kKubeletSocket, services) : ready.error();
  if (listener) {
    listener_ = std::move(*listener);
  } else {
    context_.executor.log("cannot listen for device plugins: " + listener.error().message);
  }
}

Task<plugin::RpcResult<>> DevicePlugins::register_plugin(plugin::RegisterRequest request) {
  const plugin::PluginInfo info{.type = std::string(plugin::kDevicePluginType),
                                .name = request.resource_name,
                                .endpoint = join_path(plugin::kDevicePluginDirectory, request.endpoint),
                                .supported_versions = {request.version}};
  const Result<> added = co_await add(info);
  if (!added) co_return plugin::RpcError{plugin::RpcCode::Unknown, added.error().message};
  co_return plugin::RpcResult<>();
}

Task<Result<>> DevicePlugins::add(plugin::PluginInfo info) {
  if (std::ranges::find(info.supported_versions, plugin::kDevicePluginVersion) == info.supported_versions.end()) {
    co_return Error{fmt::format("requested API version {} is not supported by kubelet. Supported version is [{}]",
                                quote(join(info.supported_versions, ",")), quote(plugin::kDevicePluginVersion))};
  }
  if (!kube::is_extended_resource(info.name))
    co_return Error{fmt::format("the ResourceName {} is invalid", quote(info.name))};
  const std::shared_ptr<host::Channel> dialled =
      context_.host.dial(context_.executor, {.path = info.endpoint, .plugin = info.name});
  const bool listening = co_await await_listener(dialled);
  if (!listening) co_return Error{"failed to dial device plugin: context deadline exceeded"};
  const auto wanted = co_await dialled->device_plugin().get_options();
  if (!wanted) co_return Error{"failed to get device plugin options: " + wanted.error().str()};
  co_return connect(info.name, {.endpoint = info.endpoint, .channel = dialled, .options = *wanted});
}

Task<bool> DevicePlugins::await_listener(std::shared_ptr<host::Channel> channel) {
  if (channel->connected()) co_return true;
  Signal listening(context_.executor);
  const Subscription watch = channel->on_connection([&listening](bool connected) {
    if (connected) listening.notify();
  });
  const bool in_time = co_await listening.wait_for(kDevicePluginDialLimit, Wait::Deadline);
  co_return in_time;
}

Result<> DevicePlugins::connect(const std::string& resource, Connection connection) {
  Plugin& entry = plugins_[resource];
  if (!releases::kKeepsSeveralDevicePluginEndpoints.in(context_.platform.features())) entry.connections.clear();
  if (std::ranges::count(entry.connections, connection.endpoint, &Connection::endpoint) > 0)
    return Error{"device plugin already connected: " + connection.endpoint};

  const auto drop = [this, resource, endpoint = connection.endpoint] { disconnect(resource, endpoint); };
  connection.watch = connection.channel->on_connection([drop](bool connected) {
    if (!connected) drop();
  });
  connection.stream = connection.channel->device_plugin().list_and_watch(
      {[this, resource](const std::vector<plugin::ListedDevice>& devices) { on_devices(resource, devices); },
       [drop](const plugin::RpcResult<>& /*status*/) { drop(); }});
  entry.options = connection.options;
  entry.connections.push_back(std::move(connection));
  entry.grace.cancel();
  return {};
}

void DevicePlugins::remove(const plugin::PluginInfo& info) { disconnect(info.name, info.endpoint); }

void DevicePlugins::on_devices(const std::string& resource, const std::vector<plugin::ListedDevice>& devices) {
  std::set<std::string> working;
  std::set<std::string> broken;
  for (const plugin::ListedDevice& device : devices) (device.healthy ? working : broken).insert(device.id);
  Plugin& entry = plugins_.at(resource);
  if (entry.listed && entry.healthy == working && entry.unhealthy == broken) return;
  entry.healthy = std::move(working);
  entry.unhealthy = std::move(broken);
  entry.forgotten = false;
  if (!std::exchange(entry.listed, true)) {
    context_.platform.record(PluginRegistration{context_.host.name(), resource, true});
  }
  on_change_();
}

// The arguments are copies, since the caller may be a handler that this drops.
void DevicePlugins::disconnect(std::string resource, std::string endpoint) {
  const auto found = plugins_.find(resource);
  if (found == plugins_.end()) return;
  std::vector<Connection>& connections = found->second.connections;
  if (std::erase_if(connections, [&](const Connection& each) { return each.endpoint == endpoint; }) == 0) return;
  if (connections.empty()) return mark_absent(resource);
  found->second.options = connections.back().options;
}

void DevicePlugins::mark_absent(const std::string& resource) {
  Plugin& entry = plugins_[resource];
  entry.unhealthy.merge(std::exchange(entry.healthy, {}));
  if (std::exchange(entry.listed, false)) {
    context_.platform.record(PluginRegistration{context_.host.name(), resource, false});
  }
  entry.grace = context_.executor.after(kDevicePluginGrace, Wait::Deadline, [this, &entry] {
    entry.unhealthy.clear();
    entry.forgotten = true;
    on_change_();
  });
  on_change_();
}

bool DevicePlugins::knows(const std::string& resource) const {
  const auto found = plugins_.find(resource);
  return found != plugins_.end() && !found->second.forgotten;
}

std::set<std::string> DevicePlugins::known() const {
  std::set<std::string> resources;
  for (const auto& [resource, entry] : plugins_) {
    if (!entry.forgotten) resources.insert(resource);
  }
  return resources;
}

std::set<std::string> DevicePlugins::healthy(const std::string& resource) const {
  return knows(resource) ? plugins_.at(resource).healthy : std::set<std::string>();
}

DeviceCondition DevicePlugins::condition_of(const std::string& resource, const std::string& id) const {
  const auto found = plugins_.find(resource);
  if (found == plugins_.end() || !found->second.listed) return {};
  if (found->second.unhealthy.contains(id)) return {DeviceCondition::Health::Unhealthy, ""};
  return {found->second.healthy.contains(id) ? DeviceCondition::Health::Healthy : DeviceCondition::Health::Unknown, ""};
}

plugin::DevicePluginOptions DevicePlugins::options(const std::string& resource) const {
  const auto found = plugins_.find(resource);
  return found == plugins_.end() ? plugin::DevicePluginOptions() : found->second.options;
}

std::shared_ptr<host::Channel> DevicePlugins::channel(const std::string& resource) const {
  const auto found = plugins_.find(resource);
  if (found == plugins_.end() || found->second.connections.empty()) return nullptr;
  return found->second.connections.back().channel;
}

DeviceCounts DevicePlugins::counts() const {
  DeviceCounts counts;
  for (const auto& [resource, entry] : plugins_) {
    counts[resource] = {std::ssize(entry.healthy) + std::ssize(entry.unhealthy), std::ssize(entry.healthy)};
  }
  return counts;
}

}  // namespace fauxlet::fakes::kubelet
