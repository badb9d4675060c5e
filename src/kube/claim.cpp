#include "fauxlet/kube/claim.hpp"

namespace fauxlet::kube {

std::vector<AllocatedDevice> ResourceClaim::devices() const {
  const std::span<const Json> results = allocation()["devices"]["results"].items();
  return {results.begin(), results.end()};
}

void ResourceClaim::reserve_for(const Object& pod) {
  if (reserved_for(pod.uid())) return;
  edit()
      .edit_at({"status", "reservedFor"})
      .push(Json::map({{"name", pod.name()}, {"resource", "pods"}, {"uid", pod.uid()}}));
}

}  // namespace fauxlet::kube
