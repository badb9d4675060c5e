#include "fakes/controllers/volumes/attach_detach.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/volumes/claim_users.hpp"
#include "fakes/platform/csi_names.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kForcedDetach("controllers/volume-detached-by-force",
                          "A volume was detached from a node that still reported it in use");

constexpr Duration kAttachTimeout = 2min;
constexpr Duration kLongestWaitForUnmount = 6min;

const std::string& driver_of(const Object& volume) { return volume.spec()["csi"]["driver"].str(); }
const std::string& handle_of(const Object& volume) { return volume.spec()["csi"]["volumeHandle"].str(); }
std::string unique_name_of(const Object& volume) {
  return kube::unique_volume_name(driver_of(volume), handle_of(volume));
}

const std::string& attached_volume_name(const Object& attachment) {
  return attachment.spec()["source"]["persistentVolumeName"].str();
}

bool allows_several_nodes(const Object& volume) {
  const Json& modes = volume.spec()["accessModes"];
  return modes.contains("ReadWriteMany") || modes.contains("ReadOnlyMany");
}

/// All pods that use a claim are in its namespace.
std::string multi_attach_reason(const std::map<std::string, std::vector<kube::Pod>>& consumers,
                                const std::string& node) {
  std::vector<std::string> names;
  for (const auto& [other, pods] : consumers) {
    if (other != node) std::ranges::transform(pods, std::back_inserter(names), &Object::name);
  }
  if (names.empty()) return "Volume is already exclusively attached to one node and can't be attached to another";
  return "Volume is already used by pod(s) " + join(names, ", ");
}

}  // namespace

// One worker, since passes share `recheck_`, and those for one node would conflict over its status.
AttachDetach::AttachDetach(Context& context)
    : Controller(context, "attachdetach-controller", 1),
      attachments_(context.caches.of(kube::kVolumeAttachments)),
      claims_(context.caches.of(kube::kPersistentVolumeClaims)),
      drivers_(context.caches.of(kube::kCsiDrivers)),
      nodes_(context.caches.of(kube::kNodes)),
      pods_(context.caches.of(kube::kPods)),
      volumes_(context.caches.of(kube::kPersistentVolumes)) {
  index_by_volume_claim(pods_);
  attachments_.add_index("volume", [](const Object& each) { return std::vector{attached_volume_name(each)}; });
  attachments_.add_index("node", [](const Object& each) { return std::vector{each.spec()["nodeName"].str()}; });
  queue.follow(volumes_);
  attachments_.on_change([this](const Object& before, const Object& after) {
    queue.add({"", attached_volume_name(after ? after : before)});
  });
  claims_.on_change([this](const Object& before, const Object& after) {
    if (before.status() != after.status()) queue.add({"", kube::volume_name_of(after ? after : before)});
  });
  pods_.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    if (before.node_name() == after.node_name() && before.finished() == after.finished()) return;
    const kube::Pod& pod = after ? after : before;
    for (const std::string& name : kube::volume_claims_of(pod)) wake_for_claim({pod.ns(), name});
  });
  nodes_.on_change(std::bind_front(&AttachDetach::on_node, this));
  drivers_.on_change([this](const Object&, const Object&) {
    for (const auto& [key, volume] : volumes_.objects()) queue.add(key);
  });
}

void AttachDetach::wake_for_claim(const Key& claim) {
  if (const Object found = claims_.get(claim)) queue.add({"", kube::volume_name_of(found)});
}

void AttachDetach::on_node(const Object& before, const Object& after) {
  const bool released = std::ranges::any_of(before.status()["volumesInUse"].items(), [&](const Json& name) {
    return !after.status()["volumesInUse"].contains(name);
  });
  if (before && !released && before.spec() == after.spec() && kube::Node(before).ready() == kube::Node(after).ready())
    return;
  for (const Object& attachment : attachments_.indexed("node", (after ? after : before).name()))
    queue.add({"", attached_volume_name(attachment)});
}

AttachDetach::PodsByNode AttachDetach::consumers_of(const Object& volume) const {
  const Object claim = claims_.get(kube::claim_key_of(volume));
  if (claim.status()["phase"] != "Bound" || kube::volume_name_of(claim) != volume.name()) return {};
  if (!kube::needs_attachment(drivers_.get({"", driver_of(volume)}))) return {};
  PodsByNode consumers;
  for (const kube::Pod& pod : users_of_claim(pods_, claim.key())) {
    if (!pod.finished() && nodes_.get({"", pod.node_name()})) consumers[pod.node_name()].push_back(pod);
  }
  return consumers;
}

Task<Outcome> AttachDetach::reconcile(Key key) {
  const Object volume = volumes_.get(key);
  if (!is_csi_volume(volume) && !tracked_.contains(key.name)) co_return Outcome::done();
  Tracked& tracked = tracked_[key.name];
  if (is_csi_volume(volume)) tracked.volume = volume;
  const PodsByNode consumers = consumers_of(tracked.volume);

  const Progress fresh{.since = executor.now()};
  for (const auto& [node, pods] : consumers) tracked.nodes.try_emplace(node, fresh);
  for (const Object& attachment : attachments_.indexed("volume", key.name))
    tracked.nodes.try_emplace(attachment.spec()["nodeName"].str(), fresh);
  std::vector<std::string> nodes;
  for (auto& [node, progress] : tracked.nodes) {
    if (progress.wanted != consumers.contains(node))
      progress = {!progress.wanted, executor.now(), "", progress.requested};
    nodes.push_back(node);
  }

  Outcome outcome;
  recheck_.reset();
  for (const std::string& node : nodes) {
    auto step = consumers.contains(node) ? attach(tracked, node, consumers) : detach(tracked, node);
    const ApiResult<> done = co_await step;
    if (!done) outcome = done;
  }
  set_deadline(key, recheck_);
  if (tracked.nodes.empty()) tracked_.erase(key.name);
  co_return outcome;
}

Task<ApiResult<>> AttachDetach::attach(Tracked& tracked, std::string node, const PodsByNode& consumers) {
  const Object volume = tracked.volume;
  const auto tell = [&](const char* type, const char* reason, std::string_view what, std::string_view detail) {
    const std::string message = fmt::format("{} for volume {} {}", what, quote(volume.name()), detail);
    if (std::exchange(tracked.nodes.at(node).told, message) == message) return;
    for (const kube::Pod& pod : consumers.at(node)) events.record(pod, "", type, reason, message);
  };
  const Object attachment = attachment_of(volume, node);
  if (!attachment) {
    if (!allows_several_nodes(volume) && is_attached_elsewhere(tracked, node)) {
      tell("Warning", "FailedAttachVolume", "Multi-Attach error", multi_attach_reason(consumers, node));
      co_return ApiResult<>();
    }
    Object fresh(kube::kVolumeAttachments, {"", attachment_name(driver_of(volume), handle_of(volume), node)});
    fresh.edit().set("spec", Json::map({{"attacher", driver_of(volume)},
                                        {"nodeName", node},
                                        {"source", Json::map({{"persistentVolumeName", volume.name()}})}}));
    tracked.nodes.at(node).since = executor.now();
    tracked.nodes.at(node).requested = true;
    const auto created = co_await api.create(kube::kVolumeAttachments, fresh);
    if (!created && !created.error().already_exists()) co_return created.error();
    co_return ApiResult<>();
  }
  if (attachment.status()["attached"].boolean() && !attachment.deleting()) {
    const Key node_key{"", node};
    const Object stored = nodes_.get(node_key);
    const bool known = !stored.status()["volumesAttached"].item_with("name", unique_name_of(volume)).is_null();
    const ApiResult<> reported = co_await report_attached(stored, volume, true);
    if (reported && !known) tell("Normal", "SuccessfulAttachVolume", "AttachVolume.Attach succeeded", "");
    co_return reported;
  }
  std::string why = attachment.status()["attachError"]["message"].str();
  if (attachment.deleting()) why = "volume attachment is being deleted";
  if (why.empty() && has_lasted(tracked, node, kAttachTimeout)) {
    why = fmt::format("timed out waiting for external-attacher of {} CSI driver to attach volume {}", driver_of(volume),
                      handle_of(volume));
  }
  if (!why.empty()) tell("Warning", "FailedAttachVolume", "AttachVolume.Attach failed", ": " + why);
  co_return ApiResult<>();
}

Task<ApiResult<>> AttachDetach::detach(Tracked& tracked, std::string node) {
  const Object volume = tracked.volume;
  const Object attachment = attachment_of(volume, node);
  const Key node_key{"", node};
  const kube::Node stored = nodes_.get(node_key);
  if (attachment && stored.status()["volumesInUse"].contains(unique_name_of(volume))) {
    const bool out_of_service =
        !stored.spec()["taints"].item_with("key", "node.kubernetes.io/out-of-service").is_null();
    if (!out_of_service && (stored.ready() || !has_lasted(tracked, node, kLongestWaitForUnmount)))
      co_return ApiResult<>();
    executor.reach(kForcedDetach);
  }
  // This write conflicts if the kubelet has meanwhile taken the volume into use.
  const ApiResult<> reported = co_await report_attached(stored, volume, false);
  if (!reported) co_return reported;
  if (!attachment) {
    tracked.nodes.erase(node);
    // Another node may have been waiting for this one.
    queue.add(volume.key());
  }
  if (!attachment || attachment.deleting()) co_return ApiResult<>();
  const auto removed = co_await api.remove(kube::kVolumeAttachments, attachment);
  co_return unless_gone(removed);
}

Task<ApiResult<>> AttachDetach::report_attached(Object node, Object volume, bool attached) {
  const std::string name = unique_name_of(volume);
  const Json before = node.status()["volumesAttached"];
  if (!node || before.item_with("name", name).is_null() != attached) co_return ApiResult<>();
  Json after = filtered(before, [&](const Json& entry) { return entry["name"] != name; });
  if (attached) after.push(Json::map({{"devicePath", ""}, {"name", name}}));
  Json patch;
  patch.set_at({"metadata", "resourceVersion"}, node.resource_version()).set_at({"status", "volumesAttached"}, after);
  const auto written = co_await api.patch_status(kube::kNodes, node.key(), kube::PatchType::Merge, patch);
  co_return unless_gone(written);
}

Object AttachDetach::attachment_of(const Object& volume, const std::string& node) const {
  return attachments_.get({"", attachment_name(driver_of(volume), handle_of(volume), node)});
}

bool AttachDetach::is_attached_elsewhere(const Tracked& tracked, const std::string& node) const {
  return std::ranges::any_of(tracked.nodes, [&](const auto& other) {
    return other.first != node && (other.second.requested || attachment_of(tracked.volume, other.first));
  });
}

bool AttachDetach::has_lasted(const Tracked& tracked, const std::string& node, Duration limit) {
  const Duration left = tracked.nodes.at(node).since + limit - executor.now();
  if (left > 0s) recheck_ = std::min(left, recheck_.value_or(left));
  return left <= 0s;
}

}  // namespace fauxlet::fakes::controllers
