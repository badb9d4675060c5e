#include "fakes/scheduler/cluster/storage.hpp"

#include <algorithm>

namespace fauxlet::fakes::scheduler {
namespace {

std::string room_label(const std::string& storage_class, const Json::Member* label) {
  return label == nullptr ? storage_class : storage_class + " " + label->key + "=" + label->value.str();
}

std::string room_label_of(const kube::Object& capacity) {
  const auto labels = capacity.json()["nodeTopology"]["matchLabels"].members();
  return room_label(capacity.json()["storageClassName"].str(), labels.empty() ? nullptr : labels.data());
}

void file_object(kube::KeyMap<kube::Object>& objects, const kube::Key& key, const kube::Object& object) {
  if (object) {
    objects[key] = object;
  } else {
    objects.erase(key);
  }
}

}  // namespace

void Storage::update(const kube::Object& before, const kube::Object& after) {
  ++version_;
  const kube::Object& object = after ? after : before;
  const std::string& kind = object.kind();
  if (kind == kube::kPersistentVolumes.kind) volumes_.put(object.name(), after);
  if (kind == kube::kPersistentVolumeClaims.kind) file_object(claims_, object.key(), after);
  if (kind == kube::kStorageClasses.kind) file_object(classes_, object.key(), after);
  if (kind == kube::kCsiDrivers.kind) file_object(drivers_, object.key(), after);
  if (kind == kube::kCsiNodes.kind) file_object(csi_nodes_, object.key(), after);
  if (kind == kube::kCsiStorageCapacities.kind) update_capacity(before, after);
  if (kind == kube::kVolumeAttachments.kind) {
    auto& on_node = attachments_[object.spec()["nodeName"].str()];
    on_node.erase(object.name());
    if (after) on_node.emplace(object.name(), object.spec()["source"]["persistentVolumeName"].str());
  }
}

void Storage::update_capacity(const kube::Object& before, const kube::Object& after) {
  if (before) rooms_[room_label_of(before)].erase(before.key());
  if (!after) return;
  const Json& capacity = after.json();
  rooms_[room_label_of(after)][after.key()] = {
      kube::LabelSelector::from_json(capacity["nodeTopology"]),
      kube::Quantity::of(capacity[capacity.has("maximumVolumeSize") ? "maximumVolumeSize" : "capacity"])};
}

void Storage::count_user(const PodProfile& pod, int change) {
  for (const std::string& name : pod.volume_claims) {
    const kube::Key key{pod.pod.ns(), name};
    int& users = users_[key];
    users += change;
    if (users == 0) users_.erase(key);
  }
}

kube::Object Storage::current(const VolumePlan::Step& step) const {
  return step.provisions() ? claim(step.claim) : volumes_.get(step.after.name());
}

void Storage::assume(const VolumePlan& plan) {
  for (const VolumePlan::Step& step : plan.steps) update(step.before, step.after);
}

void Storage::take_back(const VolumePlan& plan) {
  for (const VolumePlan::Step& step : plan.steps) {
    if (current(step) == step.after) update(step.after, step.before);
  }
}

std::optional<std::int64_t> Storage::volume_limit(const std::string& node, const std::string& driver) const {
  const Json count = csi_nodes_.get({"", node}).spec()["drivers"].item_with("name", driver)["allocatable"]["count"];
  if (count.is_null()) return std::nullopt;
  return count.integer();
}

std::vector<std::string> Storage::attached_to(const std::string& node) const {
  std::vector<std::string> names;
  if (const auto found = attachments_.find(node); found != attachments_.end()) {
    for (const auto& [attachment, volume] : found->second) names.push_back(volume);
  }
  return names;
}

bool Storage::has_room(const kube::Object& storage_class, const kube::Quantity& size, const Json& node_labels) const {
  if (!drivers_.get({"", storage_class.json()["provisioner"].str()}).spec()["storageCapacity"].boolean()) return true;
  const auto found_under = [&](const Json::Member* label) {
    const auto rooms = rooms_.find(room_label(storage_class.name(), label));
    return rooms != rooms_.end() && std::ranges::any_of(rooms->second, [&](const auto& room) {
             return room.second.largest >= size && room.second.nodes.matches(node_labels);
           });
  };
  return found_under(nullptr) ||
         std::ranges::any_of(node_labels.members(), [&](const Json::Member& label) { return found_under(&label); });
}

}  // namespace fauxlet::fakes::scheduler
