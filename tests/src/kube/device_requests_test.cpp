#include "fauxlet/kube/device_requests.hpp"

#include <gmock/gmock.h>

#include "fauxlet/core/yaml.hpp"

namespace fauxlet::kube {
namespace {

TEST(DeviceRequests, ARequestSelectsItsOwnDevicesItsSubrequestsAndThoseOfNoRequest) {
  const DeviceRequest named{"rig", "train"};
  EXPECT_TRUE(named.selects({"render", "train"}));
  EXPECT_TRUE(named.selects({"train/large"}));
  EXPECT_TRUE(named.selects({}));
  EXPECT_FALSE(named.selects({"render/train", "trainer"}));
  EXPECT_TRUE((DeviceRequest{"rig", ""}.selects({"render"})));
}

TEST(DeviceRequests, ComeFromNamedClaimsAndFromMappingsThatApply) {
  const Pod pod = Object(*parse_yaml(R"(
    spec:
      resourceClaims:
        - {name: rig, resourceClaimName: shared}
        - {name: unnamed, resourceClaimName: other}
        - {name: pending, resourceClaimTemplateName: each}
      containers:
        - name: main
          resources:
            claims: [{name: rig, request: train}, {name: pending}]
            requests: {cpu: 1, example.com/gpu: 1, example.com/tpu: 0, deviceclass.resource.kubernetes.io/nic: 1}
    status:
      extendedResourceClaimStatus:
        resourceClaimName: backing
        requestMappings:
          - {containerName: main, resourceName: cpu, requestName: a}
          - {containerName: main, resourceName: example.com/gpu, requestName: b}
          - {containerName: main, resourceName: example.com/tpu, requestName: c}
          - {containerName: main, resourceName: deviceclass.resource.kubernetes.io/nic, requestName: d}
          - {containerName: other, resourceName: example.com/gpu, requestName: e})"));
  const Json& container = pod.containers()[0];
  const std::vector<DeviceRequest> expected{{"shared", "train"}, {"backing", "b"}, {"backing", "d"}};
  EXPECT_EQ(device_requests(pod, container), expected);
  EXPECT_EQ(mapping_effect(container, "cpu"), MappingEffect::NativeResource);
  EXPECT_EQ(mapping_effect(container, "example.com/tpu"), MappingEffect::ZeroRequest);
}

}  // namespace
}  // namespace fauxlet::kube
