#include "fauxlet/kube/device_requests.hpp"

#include <algorithm>

#include "fauxlet/kube/names.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::kube {

bool DeviceRequest::selects(const std::vector<std::string>& device_requests) const {
  if (request.empty() || device_requests.empty()) return true;
  return std::ranges::any_of(device_requests,
                             [&](std::string_view name) { return name.substr(0, name.find('/')) == request; });
}

MappingEffect mapping_effect(const Json& container, std::string_view resource_name) {
  if (!is_extended_resource(resource_name) && !resource_name.starts_with(kDeviceClassResourcePrefix)) {
    return MappingEffect::NativeResource;
  }
  const bool zero = Quantity::of(container["resources"]["requests"][resource_name]).is_zero();
  return zero ? MappingEffect::ZeroRequest : MappingEffect::Applies;
}

std::vector<DeviceRequest> device_requests(const Pod& pod, const Json& container) {
  std::vector<DeviceRequest> requests;
  for (const PodClaim& claim : pod.claims()) {
    if (claim.state != PodClaim::State::Named) continue;
    for (const Json& named : container["resources"]["claims"].items()) {
      if (named["name"] == claim.entry) requests.push_back({claim.claim_name, named["request"].str()});
    }
  }
  const Json& extended = pod.extended_resource_claim();
  for (const Json& mapping : extended["requestMappings"].items()) {
    if (mapping["containerName"] != container["name"]) continue;
    if (mapping_effect(container, mapping["resourceName"].str()) != MappingEffect::Applies) continue;
    requests.push_back({extended["resourceClaimName"].str(), mapping["requestName"].str()});
  }
  return requests;
}

}  // namespace fauxlet::kube
