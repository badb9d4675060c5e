#include "src/controllers/lvm/vg_manager.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/controllers/lvm/api.hpp"
#include "src/controllers/lvm/lvmd_config.hpp"

namespace fauxlet::controllers::lvm {
namespace {

const Probe kGroupExtended("lvm/group-extended", "A disk was added to an existing volume group");
const Probe kDiskFailed("lvm/disk-failed", "A volume group could not be created or extended");

constexpr Duration kLeastDiskAge = 30s;
constexpr Duration kLookPeriod = 60s;

Json group_entry(const std::string& group, const Devices& devices) {
  Json entry = Json::map({{"name", group}, {"status", "Ready"}});
  if (!devices.empty()) entry.set("devices", Json::list_from(devices));
  return entry;
}

/// Every class takes any disk, so one that has none goes first.
const std::string& next_taker(const std::vector<std::string>& wanted, const std::map<std::string, Devices>& present) {
  const auto lacking = std::ranges::find_if(wanted, [&](const std::string& name) { return !present.contains(name); });
  return lacking != wanted.end() ? *lacking : wanted.front();
}

}  // namespace

VgManager::VgManager(Process& process, std::string node, std::string ns)
    : process_(process),
      key_{std::move(ns), std::move(node)},
      queue_(process.executor, {.name = "node", .back_off = {.longest = kLookPeriod}},
             [this](const kube::Key& /*key*/) { return reconcile(); }),
      node_(process.executor, process.api, kube::kNodes, "", {.fields = "metadata.name=" + key_.name}),
      volume_groups_(process.executor, process.api, kVolumeGroups, key_.ns, {}),
      status_(process.executor, process.api, kNodeStatuses, key_.ns, {.fields = "metadata.name=" + key_.name}) {
  node_.on_change([this](const kube::Object& before, const kube::Object& after) {
    if (before.uid() != after.uid() || before.labels() != after.labels()) queue_.add(key_);
  });
  volume_groups_.on_change([this](const kube::Object& /*before*/, const kube::Object& /*after*/) { queue_.add(key_); });
  // The report is not followed: the operator deletes it when no class selects the node, and may know that first.
  process.executor.spawn(start());
}

Task<> VgManager::start() {
  co_await node_.synced();
  co_await volume_groups_.synced();
  co_await status_.cache().synced();
  queue_.start();
}

Task<kube::Outcome> VgManager::reconcile() {
  const auto blank = co_await list_blank_disks(process_.commands, process_.files);
  if (!blank) co_return blank;
  auto present = co_await list_volume_groups(process_.commands);
  if (!present) co_return present;
  const kube::Node node = node_.get({"", key_.name});
  const std::vector<std::string> wanted = groups_for(node);
  if (!node || wanted.empty()) co_return kube::Outcome::done();

  const Devices usable = old_enough(*blank);
  const std::string taker = usable.empty() ? "" : next_taker(wanted, *present);
  Json entries = Json::list();
  std::vector<std::string> existing;
  for (const std::string& group : wanted) {
    if (group != taker && !present->contains(group)) continue;
    Json entry = group_entry(group, (*present)[group]);
    if (group == taker) entry = co_await grow(group, (*present)[group], usable);
    if (entry.has("devices")) existing.push_back(group);
    entries.push(entry);
  }

  const Result<> saved = save_device_classes(process_.files, existing);
  if (!saved) co_return saved;
  const kube::ApiResult<> reported = co_await report(node, entries);
  if (!reported) co_return reported;
  if (usable.size() < blank_since_.size()) co_return kube::Outcome::again_after(kLeastDiskAge, Wait::Deadline);
  co_return kube::Outcome::again_after(kLookPeriod, Wait::Periodic);
}

std::vector<std::string> VgManager::groups_for(const kube::Node& node) const {
  std::vector<std::string> names;
  for (const auto& [key, group] : volume_groups_.objects()) {
    if (!group.deleting() && node.matches_selector(group.spec()["nodeSelector"])) names.push_back(key.name);
  }
  return names;
}

Devices VgManager::old_enough(const Devices& blank) {
  std::erase_if(blank_since_, [&](const auto& seen) { return !std::ranges::binary_search(blank, seen.first); });
  const Time now = process_.executor.now();
  Devices usable;
  for (const std::string& disk : blank) {
    if (now - blank_since_.try_emplace(disk, now).first->second >= kLeastDiskAge) usable.push_back(disk);
  }
  return usable;
}

Task<Json> VgManager::grow(std::string group, Devices present, Devices added) {
  const bool is_new = present.empty();
  const std::string tool = is_new ? "vgcreate" : "vgextend";
  const Result<> grown = co_await add_to_group(process_.commands, tool, group, added);
  if (!grown) {
    process_.executor.reach(kDiskFailed);
    co_return group_entry(group, present)
        .set("status", is_new ? "Failed" : "Degraded")
        .set("reason", is_new ? "VGCreationFailed" : "VGExtendFailed")
        .set("message", grown.error().message);
  }
  if (!is_new) process_.executor.reach(kGroupExtended);
  process_.executor.log(fmt::format("added {} to volume group {}", join(added, ", "), group));
  present.insert(present.end(), added.begin(), added.end());
  std::ranges::sort(present);
  co_return group_entry(group, present);
}

Task<kube::ApiResult<>> VgManager::report(kube::Node node, Json entries) {
  std::vector<kube::Object> status = {kube::Object(kNodeStatuses, key_)};
  status.front().edit().set_at({"spec", "nodeStatus"}, std::move(entries));
  // So that the report goes when the node does.
  const Json owner = Json::map({{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node.name()}, {"uid", node.uid()}});
  status.front().edit().set_at({"metadata", "ownerReferences"}, Json::list({owner}));
  const auto kept = co_await status_.keep(status);
  if (!kept) co_return kept.error();
  co_return kube::ApiResult<>();
}

}  // namespace fauxlet::controllers::lvm
