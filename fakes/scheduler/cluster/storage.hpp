#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fakes/platform/volume_pool.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fauxlet/kube/key_map.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::scheduler {

/// What must be written before a pod's unbound claims can be bound on its node.
struct VolumePlan {
  struct Step {
    kube::Key claim;
    /// A volume that is to be reserved for the claim, or else the claim, which is to name the node for a provisioner.
    kube::Object before;
    kube::Object after;

    bool provisions() const { return !after.ns().empty(); }
  };

  bool empty() const { return steps.empty(); }

  std::vector<Step> steps;
};

/// The cluster's storage objects, with what the scheduler is about to write to them.
class Storage {
 public:
  /// Takes an object of any storage kind. `before` is none for a new one and `after` for a deleted one.
  void update(const kube::Object& before, const kube::Object& after);
  void count_user(const PodProfile& pod, int change);
  /// Shows the plan as carried out, until the objects next change.
  void assume(const VolumePlan& plan);
  /// Undoes `assume` for the objects that have not changed since.
  void take_back(const VolumePlan& plan);

  const VolumePool& volumes() const { return volumes_; }
  // These give none for what is not there.
  kube::Object claim(const kube::Key& key) const { return claims_.get(key); }
  kube::Object storage_class(const std::string& name) const { return classes_.get({"", name}); }
  /// How many placed pods use the claim.
  int users_of(const kube::Key& claim) const { return users_.get(claim); }
  /// How many volumes of the driver the node takes; none if there is no limit.
  std::optional<std::int64_t> volume_limit(const std::string& node, const std::string& driver) const;
  /// The names of the volumes that have a VolumeAttachment on the node.
  std::vector<std::string> attached_to(const std::string& node) const;
  /// True also if the class's driver does not publish its capacity.
  bool has_room(const kube::Object& storage_class, const kube::Quantity& size, const Json& node_labels) const;

  std::uint64_t version() const { return version_; }

 private:
  struct Room {
    kube::LabelSelector nodes;
    kube::Quantity largest;
  };

  kube::Object current(const VolumePlan::Step& step) const;
  void update_capacity(const kube::Object& before, const kube::Object& after);

  VolumePool volumes_;
  kube::KeyMap<kube::Object> claims_;
  kube::KeyMap<kube::Object> classes_;
  kube::KeyMap<kube::Object> drivers_;
  kube::KeyMap<kube::Object> csi_nodes_;
  kube::KeyMap<int> users_;
  /// From a node to its VolumeAttachments, and from each of those to its volume.
  std::map<std::string, std::map<std::string, std::string>> attachments_;
  /// By class and one label that their nodes must have, so that a node is compared with few of them.
  std::map<std::string, std::map<kube::Key, Room>> rooms_;
  std::uint64_t version_ = 0;
};

}  // namespace fauxlet::fakes::scheduler
