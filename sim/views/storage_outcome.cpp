#include "sim/views/storage_outcome.hpp"

#include <algorithm>

#include "fakes/host/sockets.hpp"
#include "fakes/kubelet/node/node_status.hpp"
#include "sim/world/cluster.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::sim {
namespace {

bool is_of_kind(const kube::Object& object, const kube::Resource& resource) {
  return object.kind() == resource.kind && object.api_version() == resource.api_version();
}

}  // namespace

bool is_storage_history(const kube::Resource& resource) {
  return resource == kube::kCsiNodes || resource == kube::kCsiStorageCapacities;
}

std::optional<std::string> storage_subject(const kube::Object& object) {
  if (is_of_kind(object, kube::kPersistentVolumes)) return "*";
  if (is_of_kind(object, kube::kVolumeAttachments)) return "* of " + object.spec()["attacher"].str();
  if (is_of_kind(object, kube::kPersistentVolumeClaims) && object.controller()["kind"] == "Pod")
    return object.ns() + "/* of a Pod";
  return std::nullopt;
}

std::optional<Json> storage_state(const kube::Object& object) {
  if (is_of_kind(object, kube::kVolumeAttachments)) return Json::map({{"attached", object.status()["attached"]}});
  const bool is_volume = is_of_kind(object, kube::kPersistentVolumes);
  if (!is_volume && !is_of_kind(object, kube::kPersistentVolumeClaims)) return std::nullopt;
  return Json::map({{"class", kube::storage_class_of(object)},
                    {"phase", object.status()["phase"]},
                    {"size", (is_volume ? kube::volume_size(object) : kube::requested_size(object)).str()}});
}

bool is_abandoned_topology_label(Cluster& cluster, const kube::Object& node, const std::string& key) {
  // The only other labels that a kubelet adds are the standard ones, when they have been removed.
  if (!cluster.history().kubelet_added_label(node.name(), key) || fakes::kubelet::standard_labels(node.name()).has(key))
    return false;
  // A driver that left its socket behind stays registered, so it is there only if it answers.
  const auto is_its_driver = [&](const Json& driver) {
    const std::string socket = cluster.history().socket_of(node.name(), driver["name"].str());
    return !socket.empty() && std::ranges::count(driver["topologyKeys"].items(), Json(key)) > 0 &&
           cluster.machine(node.name())->host().sockets().connect(socket);
  };
  const kube::Object csi_node = cluster.objects().peek(kube::kCsiNodes, node.key());
  return std::ranges::none_of(csi_node.spec()["drivers"].items(), is_its_driver);
}

}  // namespace fauxlet::sim
