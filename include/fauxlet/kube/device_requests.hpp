#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::kube {

/// A claim's devices that a container is to get.
struct DeviceRequest {
  std::string claim_name;
  /// Empty for all of the claim's requests.
  std::string request;

  /// Whether this selects a device that its driver returned with these request names. A device without any
  /// belongs to every request, and a subrequest's belongs to its main request.
  bool selects(const std::vector<std::string>& device_requests) const;
  bool operator==(const DeviceRequest&) const = default;
};

/// What a kubelet makes of one of a pod's `extendedResourceClaimStatus.requestMappings`. It ignores all but the
/// first kind without a word.
enum class MappingEffect : std::uint8_t { Applies, NativeResource, ZeroRequest };

MappingEffect mapping_effect(const Json& container, std::string_view resource_name);

/// What reaches a container: through its `resources.claims`, then through the pod's mappings of extended
/// resources. A claim that the pod does not name yet is left out.
std::vector<DeviceRequest> device_requests(const Pod& pod, const Json& container);

}  // namespace fauxlet::kube
