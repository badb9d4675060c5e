#include "fakes/scheduler/filters/extended_resources.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fauxlet/kube/quantity.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::scheduler {

ClassByResource resources_offered_by_classes(const PodProfile& pod, const Inventory& inventory) {
  ClassByResource classes;
  for (const ResourceNeed& need : pod.needs) {
    if (const kube::Object offering = inventory.class_for_resource(need.name)) classes[need.name] = offering.name();
  }
  return classes;
}

ExtendedClaim ExtendedClaim::of(const kube::Pod& pod, const ClassByResource& classes) {
  ExtendedClaim made{.claim = kube::Object(kube::kResourceClaims, {pod.ns(), ""})};
  made.claim.edit().set_at({"metadata", "generateName"}, pod.name() + "-extended-resources-");
  made.claim.set_annotation(kube::kExtendedResourceClaimAnnotation, "true");
  made.claim.set_controller(pod);

  const std::vector<Json> containers = pod.all_containers();
  for (std::size_t container = 0; container < containers.size(); ++container) {
    const auto requests = containers[container]["resources"]["requests"].members();
    for (std::size_t request = 0; request < requests.size(); ++request) {
      const auto& [resource, amount] = requests[request];
      const auto offering = classes.find(resource);
      const std::int64_t count = kube::Quantity::of(amount).value();
      if (offering == classes.end() || count == 0) continue;

      const std::string name = fmt::format("container-{}-request-{}", container, request);
      const Json exactly =
          Json::map({{"deviceClassName", offering->second}, {"allocationMode", "ExactCount"}, {"count", count}});
      made.claim.edit()
          .edit_at({"spec", "devices", "requests"})
          .push(Json::map({{"name", name}, {"exactly", exactly}}));
      made.mappings.push(Json::map(
          {{"containerName", containers[container]["name"]}, {"resourceName", resource}, {"requestName", name}}));
    }
  }
  return made;
}

const std::string& extended_claim_owner(const kube::Object& claim) {
  static const std::string none;
  return claim.annotations()[kube::kExtendedResourceClaimAnnotation] == "true" ? claim.controller()["uid"].str() : none;
}

}  // namespace fauxlet::fakes::scheduler
