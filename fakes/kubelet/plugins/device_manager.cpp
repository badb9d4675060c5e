#include "fakes/kubelet/plugins/device_manager.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "fakes/kubelet/checkpoint.hpp"
#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kInitDevicesReused("kubelet/init-container-devices-reused",
                               "A container gets the devices that an init container had");

constexpr std::string_view kDeviceCheckpoint = "/var/lib/kubelet/device-plugins/kubelet_internal_checkpoint";

}  // namespace

DeviceManager::DeviceManager(Context& context, std::function<void(DeviceCounts)> on_counts)
    : context_(context),
      on_counts_(std::move(on_counts)),
      ledger_(DeviceLedger::from_checkpoint(read_checkpoint(context, kDeviceCheckpoint))),
      plugins_(context, [this] { on_plugins_changed(); }) {
  const std::set<std::string> remembered = ledger_.resources;
  for (const std::string& resource : remembered) plugins_.expect(resource);
}

bool DeviceManager::manages(const std::string& resource) const {
  return plugins_.knows(resource) ||
         std::ranges::any_of(ledger_.grants, [&](const auto& entry) { return entry.first.resource == resource; });
}

Task<Result<>> DeviceManager::allocate(kube::Pod pod, std::function<bool(const std::string&)> is_active) {
  std::erase_if(ledger_.grants, [&](const auto& entry) { return !is_active(entry.first.pod_uid); });

  // By resource: what init containers had, and no container that keeps running has taken.
  std::map<std::string, std::set<std::string>> reusable;
  const std::vector<Json> containers = pod.all_containers();
  for (std::size_t index = 0; index < containers.size(); ++index) {
    const Json& container = containers[index];
    const bool ends_first = index < pod.init_containers().size() && !kube::is_sidecar(container);
    for (const Json::Member& limit : container["resources"]["limits"].members()) {
      const bool by_claim =
          releases::kClaimsReplaceEmptyPlugins.in(context_.platform.features()) &&
          !pod.extended_resource_claim()["requestMappings"].item_with("resourceName", limit.key).is_null();
      if (by_claim || !manages(limit.key)) continue;
      const DeviceUser user{pod.uid(), container["name"].str(), limit.key};
      const auto wanted = static_cast<std::size_t>(kube::Quantity::of(limit.value).value());
      std::set<std::string>& spare = reusable[limit.key];
      const Result<> granted = co_await grant(user, wanted, spare);
      if (!granted) co_return granted;
      if (!ledger_.grants.contains(user)) continue;
      for (const std::string& id : ledger_.grants.at(user).ids) {
        if (ends_first) {
          spare.insert(id);
        } else {
          spare.erase(id);
        }
      }
    }
  }
  co_return Result<>();
}

Task<Result<>> DeviceManager::grant(DeviceUser user, std::size_t wanted, std::set<std::string> reusable) {
  // A restarted kubelet leaves a running container alone, even if its plugin is not back yet.
  if (is_running(user)) co_return Result<>();
  if (const Result<> usable = check_plugin(user); !usable) co_return usable;
  if (wanted == 0 || ledger_.grants.contains(user)) co_return Result<>();

  std::vector<std::string> ids(reusable.begin(), reusable.end());
  if (!ids.empty()) context_.executor.reach(kInitDevicesReused);
  std::ranges::set_difference(plugins_.healthy(user.resource), ledger_.ids_in_use(user.resource),
                              std::back_inserter(ids));
  if (ids.size() < wanted) {
    co_return Error{fmt::format("requested number of devices unavailable for {}. Requested: {}, Available: {}",
                                user.resource, wanted - reusable.size(), ids.size() - reusable.size())};
  }
  const std::shared_ptr<host::Channel> channel = plugins_.channel(user.resource);
  auto chosen = co_await choose(user.resource, std::move(ids), reusable.size(), wanted);
  if (!chosen) co_return chosen.error();
  auto allocation = co_await channel->device_plugin().allocate(*chosen);
  if (!allocation) co_return Error{allocation.error().str()};
  ledger_.grants[user] = {std::move(*chosen), std::move(*allocation)};
  co_return save();
}

Task<Result<std::vector<std::string>>> DeviceManager::choose(std::string resource, std::vector<std::string> ids,
                                                             std::size_t reused, std::size_t wanted) {
  if (reused < wanted && plugins_.options(resource).offers_preferred_allocation) {
    const auto first_free = ids.begin() + static_cast<std::ptrdiff_t>(reused);
    plugin::AllocationChoice choice{ids, {ids.begin(), first_free}, static_cast<int>(wanted)};
    const std::shared_ptr<host::Channel> channel = plugins_.channel(resource);
    const auto preferred = co_await channel->device_plugin().preferred_allocation(std::move(choice));
    if (!preferred)
      co_return Error{"device plugin GetPreferredAllocation rpc failed with err: " + preferred.error().str()};
    std::stable_partition(first_free, ids.end(),
                          [&](const std::string& id) { return std::ranges::count(*preferred, id) > 0; });
  }
  ids.resize(wanted);
  co_return ids;
}

std::vector<plugin::ResourceDevices> DeviceManager::granted(const std::string& pod_uid,
                                                            const std::string& container) const {
  std::vector<plugin::ResourceDevices> resources;
  for (auto entry = ledger_.grants.lower_bound({pod_uid, container, ""});
       entry != ledger_.grants.end() && entry->first.pod_uid == pod_uid && entry->first.container == container;
       ++entry) {
    resources.push_back({entry->first.resource, entry->second.ids});
  }
  return resources;
}

Task<Result<>> DeviceManager::pre_start(std::string pod_uid, std::string container) const {
  const std::vector<plugin::ResourceDevices> resources = granted(pod_uid, container);
  for (const plugin::ResourceDevices& each : resources) {
    if (!plugins_.options(each.resource_name).pre_start_required) continue;
    const std::string failure = "device plugin PreStartContainer rpc failed with err: ";
    const std::shared_ptr<host::Channel> channel = plugins_.channel(each.resource_name);
    if (!channel) co_return Error{fmt::format("{}the plugin of {} has stopped", failure, each.resource_name)};
    const auto told = co_await channel->device_plugin().pre_start_container(each.device_ids);
    if (!told) co_return Error{failure + told.error().str()};
  }
  co_return Result<>();
}

Result<> DeviceManager::check_plugin(const DeviceUser& user) const {
  if (!plugins_.knows(user.resource)) return Error{"cannot allocate unregistered device " + user.resource};
  const std::set<std::string> healthy = plugins_.healthy(user.resource);
  if (healthy.empty()) return Error{"no healthy devices present; cannot allocate unhealthy devices " + user.resource};
  const auto held = ledger_.grants.find(user);
  if (held != ledger_.grants.end() &&
      !std::ranges::all_of(held->second.ids, [&](const std::string& id) { return healthy.contains(id); })) {
    return Error{"previously allocated devices are no longer healthy; cannot allocate unhealthy devices " +
                 user.resource};
  }
  return {};
}

bool DeviceManager::is_running(const DeviceUser& user) const {
  const runtime::PodState* state = context_.runtime.pod(user.pod_uid);
  return state != nullptr && std::ranges::any_of(state->containers, [&](const runtime::ContainerStatus& container) {
           return container.name == user.container && container.state == runtime::ContainerState::Running;
         });
}

void DeviceManager::equip(const std::string& pod_uid, runtime::ContainerConfig& config) const {
  for (const plugin::ResourceDevices& each : granted(pod_uid, config.name)) {
    const plugin::ContainerAllocation& allocation =
        ledger_.grants.at({pod_uid, config.name, each.resource_name}).allocation;
    config.env.insert(allocation.env.begin(), allocation.env.end());
    config.plugin_annotations.insert(allocation.annotations.begin(), allocation.annotations.end());
    config.cdi_devices.insert(config.cdi_devices.end(), allocation.cdi_devices.begin(), allocation.cdi_devices.end());
    for (const auto& mount : allocation.mounts)
      config.mounts.push_back({mount.container_path, mount.host_path, mount.read_only});
    for (const auto& node : allocation.device_nodes) {
      config.device_nodes.push_back(node.container_path);
      config.host_devices.push_back(node.host_path);
    }
  }
}

void DeviceManager::on_plugins_changed() {
  on_counts_(plugins_.counts());
  if (std::exchange(ledger_.resources, plugins_.known()) == plugins_.known()) return;
  if (const Result<> saved = save(); !saved) context_.executor.log(saved.error().message);
}

Result<> DeviceManager::save() {
  const Result<> written = write_checkpoint(context_, kDeviceCheckpoint, ledger_.to_checkpoint());
  if (!written) return Error{"failed to write checkpoint file: " + written.error().message};
  return {};
}

}  // namespace fauxlet::fakes::kubelet
