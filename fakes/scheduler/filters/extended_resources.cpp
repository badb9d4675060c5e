#include "fakes/scheduler/filters/extended_resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "fakes/platform/claim_owner.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/kube/quantity.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

/// One container's request for one extended resource.
struct ExtendedWish {
  std::size_t position = 0;
  std::string container;
  /// An init container that ends before the next container starts.
  bool short_lived = false;
  std::string resource;
  std::string request;
  std::int64_t count = 0;
};

std::vector<ExtendedWish> wishes_of(const kube::Pod& pod, const ClassByResource& classes) {
  std::vector<ExtendedWish> wishes;
  const std::vector<Json> containers = pod.all_containers();
  for (std::size_t position = 0; position < containers.size(); ++position) {
    const Json& container = containers[position];
    const bool short_lived = position < pod.init_containers().size() && !kube::is_sidecar(container);
    const auto requests = container["resources"]["requests"].members();
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const auto& [resource, amount] = requests[index];
      const std::int64_t count = kube::Quantity::of(amount).value();
      if (!classes.contains(resource) || count == 0) continue;
      wishes.push_back({position, container["name"].str(), short_lived, resource,
                        fmt::format("container-{}-request-{}", position, index), count});
    }
  }
  return wishes;
}

void add_request(ExtendedClaim& made, const ExtendedWish& wish, const ClassByResource& classes) {
  const Json exactly = Json::map(
      {{"deviceClassName", classes.at(wish.resource)}, {"allocationMode", "ExactCount"}, {"count", wish.count}});
  made.claim.edit()
      .edit_at({"spec", "devices", "requests"})
      .push(Json::map({{"name", wish.request}, {"exactly", exactly}}));
}

void add_mapping(ExtendedClaim& made, const ExtendedWish& wish, const std::string& request) {
  made.mappings.push(
      Json::map({{"containerName", wish.container}, {"resourceName", wish.resource}, {"requestName", request}}));
}

/// An init container borrows the devices of the containers that start after it. All that need more share one request.
void serve_init_containers(ExtendedClaim& made, const std::vector<ExtendedWish>& wishes, const std::string& resource,
                           const ClassByResource& classes) {
  std::vector<ExtendedWish> unmet;
  for (ExtendedWish wish : wishes) {
    if (!wish.short_lived || wish.resource != resource) continue;
    for (const ExtendedWish& later : wishes) {
      if (wish.count <= 0 || later.short_lived || later.resource != resource || later.position < wish.position)
        continue;
      add_mapping(made, wish, later.request);
      wish.count -= later.count;
    }
    if (wish.count > 0) unmet.push_back(std::move(wish));
  }
  if (unmet.empty()) return;
  const ExtendedWish largest = std::ranges::max(unmet, {}, &ExtendedWish::count);
  add_request(made, largest, classes);
  for (const ExtendedWish& wish : unmet) add_mapping(made, wish, largest.request);
}

}  // namespace

ClassByResource resources_offered_by_classes(const PodProfile& pod, const Inventory& inventory) {
  ClassByResource classes;
  for (const ResourceNeed& need : pod.needs) {
    if (const kube::Object offering = inventory.class_for_resource(need.name)) classes[need.name] = offering.name();
  }
  return classes;
}

ExtendedClaim ExtendedClaim::of(const kube::Pod& pod, const ClassByResource& classes, int minor_version) {
  ExtendedClaim made{.claim = kube::Object(kube::kResourceClaims, {pod.ns(), ""})};
  made.claim.edit().set_at({"metadata", "generateName"}, pod.name() + "-extended-resources-");
  made.claim.set_annotation(kube::kExtendedResourceClaimAnnotation, "true");
  set_claim_owner(made.claim, pod, minor_version);

  const bool lends_devices = releases::kInitContainersBorrowDevices.in(minor_version);
  const std::vector<ExtendedWish> wishes = wishes_of(pod, classes);
  for (const ExtendedWish& wish : wishes) {
    if (lends_devices && wish.short_lived) continue;
    add_request(made, wish, classes);
    add_mapping(made, wish, wish.request);
  }
  if (!lends_devices || made.mappings.size() == wishes.size()) return made;
  for (const auto& [resource, offering] : classes) serve_init_containers(made, wishes, resource, classes);
  std::ranges::sort(made.claim.edit().edit_at({"spec", "devices", "requests"}).edit_items(), {},
                    [](const Json& request) { return request["name"].str(); });
  return made;
}

const std::string& extended_claim_owner(const kube::Object& claim) {
  static const std::string none;
  return claim.annotations()[kube::kExtendedResourceClaimAnnotation] == "true" ? claim.controller()["uid"].str() : none;
}

}  // namespace fauxlet::fakes::scheduler
