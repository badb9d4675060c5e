#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/device_ledger.hpp"
#include "fakes/kubelet/plugins/device_plugins.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Gives containers the devices of device plugins, at admission and for the life of their pod.
class DeviceManager {
 public:
  /// Reads the checkpoint.
  DeviceManager(Context& context, std::function<void(DeviceCounts)> on_counts);

  DevicePlugins& plugins() { return plugins_; }
  const DevicePlugins& plugins() const { return plugins_; }
  bool manages(const std::string& resource) const;

  /// One pod at a time. The devices of pods for which `is_active` is false are free.
  Task<Result<>> allocate(kube::Pod pod, std::function<bool(const std::string& pod_uid)> is_active);
  std::vector<plugin::ResourceDevices> granted(const std::string& pod_uid, const std::string& container) const;
  /// Before each creation of a container: tells the plugins that have asked for it.
  Task<Result<>> pre_start(std::string pod_uid, std::string container) const;
  /// Adds what the plugins answered for the container; its own variables win.
  void equip(const std::string& pod_uid, runtime::ContainerConfig& config) const;

 private:
  Task<Result<>> grant(DeviceUser user, std::size_t wanted, std::set<std::string> reusable);
  /// `ids` are those that the container could have, the `reused` first.
  Task<Result<std::vector<std::string>>> choose(std::string resource, std::vector<std::string> ids, std::size_t reused,
                                                std::size_t wanted);
  Result<> check_plugin(const DeviceUser& user) const;
  bool is_running(const DeviceUser& user) const;
  void on_plugins_changed();
  Result<> save();

  Context& context_;
  std::function<void(DeviceCounts)> on_counts_;
  DeviceLedger ledger_;
  DevicePlugins plugins_;
};

}  // namespace fauxlet::fakes::kubelet
