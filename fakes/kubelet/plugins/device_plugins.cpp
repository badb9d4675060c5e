#include "fakes/kubelet/plugins/device_plugins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes::kubelet {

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
  const Result<> added = add({.type = std::string(plugin::kDevicePluginType),
                              .name = request.resource_name,
                              .endpoint = join_path(plugin::kDevicePluginDirectory, request.endpoint),
                              .supported_versions = {request.version}});
  if (!added) co_return plugin::RpcError{plugin::RpcCode::Unknown, added.error().message};
  co_return plugin::RpcResult<>();
}

Result<> DevicePlugins::add(const plugin::PluginInfo& info) {
  if (std::ranges::find(info.supported_versions, plugin::kDevicePluginVersion) == info.supported_versions.end()) {
    return Error{fmt::format("requested API version {} is not supported by kubelet. Supported version is [{}]",
                             quote(join(info.supported_versions, ",")), quote(plugin::kDevicePluginVersion))};
  }
  if (!kube::is_extended_resource(info.name))
    return Error{fmt::format("the ResourceName {} is invalid", quote(info.name))};
  std::shared_ptr<host::Channel> channel =
      context_.host.dial(context_.executor, {.path = info.endpoint, .plugin = info.name});
  if (!channel->connected()) return Error{"failed to dial device plugin: nothing listens on " + info.endpoint};

  Plugin& entry = plugins_[info.name];
  entry.endpoint = info.endpoint;
  entry.listed = false;
  entry.grace.cancel();
  entry.connection = channel->on_connection([this, resource = info.name](bool connected) {
    if (!connected) lose(resource);
  });
  entry.stream.cancel();
  entry.channel = channel;
  context_.executor.spawn(begin_listing(info.name, std::move(channel)));
  return {};
}

Task<> DevicePlugins::begin_listing(std::string resource, std::shared_ptr<host::Channel> dialled) {
  const auto wanted = co_await dialled->device_plugin().get_options();
  if (channel(resource) != dialled) co_return;
  if (!wanted) {
    context_.executor.log(
        fmt::format("failed to get device plugin options for {}: {}", resource, wanted.error().str()));
    lose(resource);
    co_return;
  }
  Plugin& entry = plugins_.at(resource);
  entry.options = *wanted;
  entry.stream = dialled->device_plugin().list_and_watch(
      [this, resource](std::vector<plugin::ListedDevice> devices) { on_devices(resource, std::move(devices)); });
}

void DevicePlugins::remove(const plugin::PluginInfo& info) {
  if (channel(info.name) && plugins_.at(info.name).endpoint == info.endpoint) lose(info.name);
}

void DevicePlugins::on_devices(const std::string& resource, std::vector<plugin::ListedDevice> devices) {
  Plugin& entry = plugins_.at(resource);
  if (entry.listed && entry.devices == devices) return;
  entry.devices = std::move(devices);
  entry.forgotten = false;
  if (!std::exchange(entry.listed, true)) {
    context_.platform.record(PluginRegistration{context_.host.name(), resource, true});
  }
  on_change_();
}

// By value: the caller may be a handler that this drops.
void DevicePlugins::lose(std::string resource) {
  Plugin& entry = plugins_[resource];
  entry.stream.cancel();
  entry.connection.cancel();
  entry.channel = nullptr;
  for (plugin::ListedDevice& device : entry.devices) device.healthy = false;
  if (std::exchange(entry.listed, false)) {
    context_.platform.record(PluginRegistration{context_.host.name(), resource, false});
  }
  entry.grace = context_.executor.after(kDevicePluginGrace, Wait::Deadline, [this, &entry] {
    entry.devices.clear();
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
  std::set<std::string> ids;
  if (!knows(resource)) return ids;
  for (const plugin::ListedDevice& device : plugins_.at(resource).devices) {
    if (device.healthy) ids.insert(device.id);
  }
  return ids;
}

DeviceCondition DevicePlugins::condition_of(const std::string& resource, const std::string& id) const {
  const auto found = plugins_.find(resource);
  if (found == plugins_.end() || !found->second.listed) return {};
  const auto device = std::ranges::find(found->second.devices, id, &plugin::ListedDevice::id);
  if (device == found->second.devices.end()) return {};
  return {device->healthy ? DeviceCondition::Health::Healthy : DeviceCondition::Health::Unhealthy, ""};
}

plugin::DevicePluginOptions DevicePlugins::options(const std::string& resource) const {
  const auto found = plugins_.find(resource);
  return found == plugins_.end() ? plugin::DevicePluginOptions() : found->second.options;
}

std::shared_ptr<host::Channel> DevicePlugins::channel(const std::string& resource) const {
  const auto found = plugins_.find(resource);
  return found == plugins_.end() ? nullptr : found->second.channel;
}

DeviceCounts DevicePlugins::counts() const {
  DeviceCounts counts;
  for (const auto& [resource, entry] : plugins_) {
    counts[resource] = {std::ssize(entry.devices),
                        std::ranges::count(entry.devices, true, &plugin::ListedDevice::healthy)};
  }
  return counts;
}

}  // namespace fauxlet::fakes::kubelet
