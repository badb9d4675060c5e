#include "fakes/runtime/nri_replies.hpp"

#include <fmt/format.h>

#include <vector>

#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

using FieldNames = std::vector<std::string>;
using FieldOwners = std::map<std::pair<std::string, std::string>, std::string>;

FieldNames fields_set_by(const std::string& cpuset, const plugin::NriResources& resources) {
  FieldNames fields;
  if (resources.memory_limit) fields.emplace_back("MemLimit");
  if (resources.cpu_shares) fields.emplace_back("CPUShares");
  if (resources.cpu_quota) fields.emplace_back("CPUQuota");
  if (resources.cpu_period) fields.emplace_back("CPUPeriod");
  if (!cpuset.empty()) fields.emplace_back("CPUSetCPUs");
  if (resources.memory_nodes) fields.emplace_back("CPUSetMems");
  for (const auto& [size, limit] : resources.hugepage_limits) fields.push_back("HugepageLimits " + size);
  return fields;
}

FieldNames fields_set_by(const plugin::ContainerAdjustment& adjustment) {
  FieldNames fields = fields_set_by(adjustment.cpuset, adjustment.resources);
  for (const auto& [key, value] : adjustment.annotations) fields.push_back("Annotations " + key);
  for (const plugin::NriMount& mount : adjustment.mounts) fields.push_back("Mounts " + mount.destination);
  for (const auto& [name, value] : adjustment.env) fields.push_back("Env " + name);
  if (!adjustment.args.empty()) fields.emplace_back("Args");
  for (const std::string& path : adjustment.device_nodes) fields.push_back("Devices " + path);
  for (const std::string& id : adjustment.cdi_devices) fields.push_back("CdiDevices " + id);
  return fields;
}

Result<> take_ownership(FieldOwners& owners, const std::string& id, const FieldNames& fields,
                        const std::string& plugin) {
  for (const std::string& field : fields) {
    const auto [owner, is_new] = owners.try_emplace({id, field}, plugin);
    if (is_new) continue;
    return Error{fmt::format("plugins {} and {} both tried to set {}", quote(plugin), quote(owner->second), field)};
  }
  return {};
}

}  // namespace

void change_resources(plugin::NriResources& resources, const plugin::NriResources& change) {
  if (change.cpu_shares) resources.cpu_shares = change.cpu_shares;
  if (change.cpu_quota) resources.cpu_quota = change.cpu_quota;
  if (change.cpu_period) resources.cpu_period = change.cpu_period;
  if (change.memory_limit) resources.memory_limit = change.memory_limit;
  if (change.memory_nodes) resources.memory_nodes = change.memory_nodes;
  for (const auto& [size, limit] : change.hugepage_limits) resources.hugepage_limits[size] = limit;
}

void NriReplies::remove(const plugin::ContainerAdjustment& adjustment) {
  const auto disown = [this](const std::string& field) { owners_.erase({container_.id, field}); };
  for (const std::string& name : adjustment.removed.env) {
    disown("Env " + name);
    container_.env.erase(name);
  }
  for (const std::string& key : adjustment.removed.annotations) {
    disown("Annotations " + key);
    container_.annotations.erase(key);
  }
  for (const std::string& path : adjustment.removed.mounts) {
    disown("Mounts " + path);
    std::erase_if(container_.mounts, [&](const plugin::NriMount& mount) { return mount.destination == path; });
  }
  for (const std::string& path : adjustment.removed.device_nodes) {
    disown("Devices " + path);
    std::erase(container_.device_nodes, path);
  }
  if (!adjustment.args.empty() && adjustment.args.front().empty()) disown("Args");
}

Result<> NriReplies::add(const std::string& plugin, const plugin::ContainerAdjustment& adjustment) {
  remove(adjustment);
  if (auto owned = take_ownership(owners_, container_.id, fields_set_by(adjustment), plugin); !owned) return owned;
  if (!adjustment.cpuset.empty()) {
    if (const auto cpus = CpuSet::parse(adjustment.cpuset); !cpus) return cpus.error();
    container_.cpuset = adjustment.cpuset;
  }
  change_resources(container_.resources, adjustment.resources);
  for (const auto& [name, value] : adjustment.env) container_.env[name] = value;
  for (const auto& [key, value] : adjustment.annotations) container_.annotations[key] = value;
  for (const plugin::NriMount& mount : adjustment.mounts) {
    std::erase_if(container_.mounts, [&](const plugin::NriMount& old) { return old.destination == mount.destination; });
    container_.mounts.push_back(mount);
  }
  for (const std::string& path : adjustment.device_nodes) {
    std::erase(container_.device_nodes, path);
    container_.device_nodes.push_back(path);
  }
  for (const std::string& id : adjustment.cdi_devices) container_.cdi_devices.push_back(id);
  if (const auto& args = adjustment.args; !args.empty())
    container_.args.assign(args.begin() + (args.front().empty() ? 1 : 0), args.end());
  return add(plugin, adjustment.updates);
}

Result<> NriReplies::add(const std::string& plugin, const plugin::ContainerUpdates& updates) {
  for (const plugin::ContainerUpdate& update : updates) {
    if (!container_.id.empty() && update.container_id == container_.id)
      return Error{fmt::format("plugin {} asked update of {} during creation", quote(plugin), quote(container_.id))};
    const FieldNames fields = fields_set_by(update.cpuset, update.resources);
    const Result<> owned = take_ownership(owners_, update.container_id, fields, plugin);
    if (!owned && !update.ignore_failure) return owned;
    if (owned) updates_.push_back(update);
  }
  return {};
}

}  // namespace fauxlet::fakes::runtime
