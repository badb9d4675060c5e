#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "fakes/scripted/health.hpp"
#include "fakes/scripted/scripted.hpp"
#include "fakes/scripted/serving.hpp"
#include "fauxlet/plugin/announcement.hpp"

namespace fauxlet::fakes::scripted {

namespace {

class ScriptedDevicePlugin final : public plugin::DevicePlugin {
 public:
  ScriptedDevicePlugin(Process& process, const DevicePluginSpec& spec)
      : resource_(spec.resource), health_(process, spec.health_folder) {
    const Json devices = numbered_devices(spec.devices);
    for (const Json& device : devices.items()) devices_.push_back({device["name"].str(), true});
  }

  /// For all devices at once, since after a reboot the kubelet does not ask again for those in use.
  Result<> write_specs(Files& files) const {
    for (const plugin::ListedDevice& device : devices_) {
      if (auto written = write_spec_for(files, cdi_id(device.id), Json()); !written) return written;
    }
    return {};
  }

  Subscription list_and_watch(Sink send) override {
    return health_.watch([this, send = std::move(send)](const HealthFolder::Troubles& troubles) {
      for (plugin::ListedDevice& device : devices_) device.healthy = !troubles.contains(device.id);
      send(devices_);
    });
  }

  Task<plugin::RpcResult<plugin::ContainerAllocation>> allocate(std::vector<std::string> device_ids) override {
    plugin::ContainerAllocation allocation;
    for (const std::string& id : device_ids) allocation.cdi_devices.push_back(cdi_id(id));
    co_return allocation;
  }

 private:
  std::string cdi_id(const std::string& device) const { return resource_ + "=" + device; }

  std::string resource_;
  HealthFolder health_;
  std::vector<plugin::ListedDevice> devices_;
};

Task<int> run_device_plugin(Process& process, DevicePluginSpec spec) {
  ScriptedDevicePlugin devices(process, spec);
  if (const auto written = devices.write_specs(process.files); !written) process.executor.log(written.error().message);

  plugin::Announcement announcement(
      process.executor,
      {std::string(plugin::kDevicePluginType), spec.resource, "", {std::string(plugin::kDevicePluginVersion)}});
  const auto serving =
      serve_in_registry(process, spec.resource, {.registration = &announcement, .device_plugin = &devices});
  if (!serving) co_return 1;
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

Json numbered_devices(int count) {
  Json devices = Json::list();
  for (int number = 0; number < count; ++number) devices.push(Json::map({{"name", fmt::format("dev-{}", number)}}));
  return devices;
}

Program device_plugin_program(DevicePluginSpec spec) {
  return [spec = std::move(spec)](Process& process) { return run_device_plugin(process, spec); };
}

}  // namespace fauxlet::fakes::scripted
