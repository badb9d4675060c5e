#include "src/kube/pod_group.hpp"

#include <algorithm>
#include <string_view>

namespace fauxlet::kube {
namespace {

constexpr std::string_view kSchedulingGroup = "scheduling.k8s.io";

}  // namespace

std::vector<std::string> pod_group_index(const Object& pod) {
  if (pod_group_name(pod).empty()) return {};
  return {Key{pod.ns(), pod_group_name(pod)}.str()};
}

bool is_pod_group(const Json& consumer) {
  return consumer["resource"] == "podgroups" && consumer["apiGroup"] == kSchedulingGroup;
}

void reserve_for_group(ResourceClaim& claim, const Object& group) {
  if (claim.reserved_for(group.uid())) return;
  claim.edit()
      .edit_at({"status", "reservedFor"})
      .push(Json::map(
          {{"apiGroup", kSchedulingGroup}, {"resource", "podgroups"}, {"name", group.name()}, {"uid", group.uid()}}));
}

bool is_reserved_for(const ResourceClaim& claim, const Pod& pod) {
  if (claim.reserved_for(pod.uid())) return true;
  const std::string& group = pod_group_name(pod);
  return !group.empty() && std::ranges::any_of(claim.consumers(), [&](const Json& consumer) {
    return is_pod_group(consumer) && consumer["name"] == group;
  });
}

bool was_generated_for(const Object& claim, const Pod& pod) {
  if (claim.controlled_by(pod)) return true;
  const Json& owner = claim.controller();
  return owner["kind"] == "PodGroup" && owner["apiVersion"].str().starts_with(kSchedulingGroup) &&
         owner["name"] == pod_group_name(pod);
}

bool group_provides(const Object& group, const Pod& pod, const PodClaim& entry) {
  return group.spec()["resourceClaims"].contains(pod.spec()["resourceClaims"].item_with("name", entry.entry));
}

}  // namespace fauxlet::kube
