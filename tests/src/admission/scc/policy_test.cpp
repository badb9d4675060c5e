#include "src/admission/scc/policy.hpp"

#include "fauxlet/admission/scc.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::admission::scc {
namespace {

using plugin::from_yaml;

/// Any user and any SELinux context, unless the fields say otherwise.
Constraints scc_with(const std::string& fields) {
  Json scc =
      from_yaml("{metadata: {name: x}, runAsUser: {type: RunAsAny}, seLinuxContext: {type: RunAsAny}, volumes: []}");
  const Json own = from_yaml("{" + fields + "}");
  for (const auto& [key, value] : own.members()) scc.set(key, value);
  return kube::Object(scc);
}

TEST(SccScore, AddsUpWhatIsPermitted) {
  const std::pair<const char*, std::int64_t> cases[] = {
      {"", 85'000},
      {"allowPrivilegedContainer: true", 1'685'000},
      {"allowHostPorts: true", 885'000},
      {"allowHostNetwork: true", 485'000},
      {"allowHostPID: true, allowHostIPC: true", 85'000},
      {"allowHostDirVolumePlugin: true", 285'000},
      {"volumes: ['*']", 285'000},
      {"volumes: [secret, nfs]", 185'000},
      {"volumes: [secret, configMap, emptyDir, downwardAPI, projected, none]", 85'000},
      {"runAsUser: {type: MustRunAsNonRoot}", 75'000},
      {"runAsUser: {type: MustRunAsRange}, seLinuxContext: {type: MustRunAs}", 35'000},
      {"defaultAddCapabilities: [A], allowedCapabilities: [B, C], requiredDropCapabilities: [D]", 85'270},
      {"allowedCapabilities: ['*']", 89'000},
      {"requiredDropCapabilities: [ALL]", 82'000},
      {"allowedCapabilities: ['*'], defaultAddCapabilities: [A, B, C, D]", 89'999},
  };
  for (const auto& [fields, score] : cases) EXPECT_EQ(scc_with(fields).score(), score) << fields;
}

TEST(SccOrder, IsByPriorityThenScoreThenName) {
  std::vector<kube::Object> objects = {scc_with("metadata: {name: z}, allowHostPorts: true, priority: 11"),
                                       scc_with("metadata: {name: b}"), scc_with("metadata: {name: a}")};
  const auto documents = parse_yaml_stream(system().manifests, Positions::Skip);
  for (const YamlDocument& each : *documents) {
    if (each.value["kind"] == kConstraints.kind) objects.emplace_back(each.value);
  }
  std::vector<std::string> names;
  for (const Constraints& scc : in_order_of_trial(objects)) names.push_back(scc.name());
  EXPECT_THAT(names, testing::ElementsAre("z", "anyuid", "a", "b", "restricted", "nonroot", "hostmount-anyuid",
                                          "hostnetwork", "hostaccess", "privileged"));
}

TEST(SccAllotment, ReadsBothFormsOfARangeAndNothingElse) {
  EXPECT_EQ(IdRange::parse("100/10")->max, 109);
  EXPECT_EQ(IdRange::parse("100-110")->max, 110);
  for (const char* text : {"", "100", "100/0", "9-8", "-1/5", "1/x", "9223372036854775807/2"})
    EXPECT_FALSE(IdRange::parse(text)) << text;
}

TEST(SccAllotment, PairsBlocksWithLevelsAsOpenShiftDoes) {
  EXPECT_EQ(annotations_of_block(0)[kLevelAnnotation], "s0:c1,c0");
  EXPECT_EQ(annotations_of_block(64)[kUidRangeAnnotation], "1000640000/10000");
  EXPECT_EQ(annotations_of_block(64)[kLevelAnnotation], "s0:c25,c20");
}

TEST(SccPolicy, ObjectsToExactlyWhatItForbids) {
  struct Case {
    const char* scc;
    const char* spec;
    /// Empty if the pod is admitted.
    std::string objection;
  };
  const Case cases[] = {
      {"", "hostNetwork: true",
       "provider x: .spec.securityContext.hostNetwork: Invalid value: true: Host network is not allowed to be used"},
      {"allowHostNetwork: true", "hostNetwork: true", ""},
      {"volumes: null", "volumes: [{name: v, nfs: {}}]", ""},
      {"volumes: ['*']", "volumes: [{name: v, hostPath: {}}]", "hostPath volumes are not allowed"},
      {"allowHostDirVolumePlugin: true", "volumes: [{name: v, hostPath: {}}]", ""},
      {"volumes: [cephFS]", "volumes: [{name: v, cephfs: {}}]", ""},
      {"volumes: [secret]", "volumes: [{name: kube-api-access-x, projected: {sources: [{serviceAccountToken: {}}]}}]",
       ""},
      {"volumes: [secret]", "volumes: [{name: kube-api-access-x, projected: {sources: [{configMap: {name: own}}]}}]",
       "spec.volumes[0]: Invalid value: \"projected\""},
      {"volumes: [flexVolume], allowedFlexVolumes: [{driver: a}]", "volumes: [{name: v, flexVolume: {driver: b}}]",
       "Flexvolume driver is not allowed"},
      {"runAsUser: {type: MustRunAsRange}", "containers: [{securityContext: {runAsUser: 199}}]", ""},
      {"runAsUser: {type: MustRunAsRange}", "securityContext: {runAsUser: 200}, containers: [{}]",
       "spec.containers[0].securityContext.runAsUser: Invalid value: 200: must be in the ranges: [100, 199]"},
      {"runAsUser: {type: MustRunAsRange, uidRangeMin: 1, uidRangeMax: 2}",
       "initContainers: [{securityContext: {runAsUser: 100}}]", "must be in the ranges: [1, 2]"},
      {"runAsUser: {type: MustRunAsNonRoot}", "containers: [{}]", ""},
      {"runAsUser: {type: MustRunAsNonRoot}", "containers: [{securityContext: {runAsUser: 0}}]",
       "root UID is forbidden"},
      {"runAsUser: {type: MustRunAsNonRoot}", "securityContext: {runAsNonRoot: false}, containers: [{}]",
       "must be true"},
      {"supplementalGroups: {type: MustRunAs}", "securityContext: {supplementalGroups: [300, 5]}",
       "Invalid value: []int64{300, 5}: 5 is not an allowed group"},
      {"seLinuxContext: {type: MustRunAs}", "securityContext: {seLinuxOptions: {level: 's0:c1,c2'}}", ""},
      {"seLinuxContext: {type: MustRunAs}", "securityContext: {seLinuxOptions: {level: 's0:c1,c2', type: spc_t}}",
       "seLinuxOptions.type: Invalid value: \"spc_t\""},
      {"allowedCapabilities: [A]", "containers: [{securityContext: {capabilities: {add: [A, B]}}}]",
       "capabilities.add: Invalid value: \"B\": capability may not be added"},
      {"allowedUnsafeSysctls: ['net.*']", "securityContext: {sysctls: [{name: net.core.somaxconn}]}", ""},
      {"", "containers: [{ports: [{containerPort: 80}], securityContext: {allowPrivilegeEscalation: true}}]", ""},
  };
  const Allotment allotment{{100, 199}, {{300, 399}}, "s0:c2,c1"};
  for (const auto& [scc, spec, objection] : cases) {
    SCOPED_TRACE(std::string(scc) + " | " + spec);
    const Policy policy = *Policy::of(scc_with(scc), allotment);
    const kube::Object pod(from_yaml(std::string("{spec: {") + spec + "}}"));
    const std::vector<std::string> found = objections(with_defaults(pod, policy), policy);
    ASSERT_EQ(found.size(), objection.empty() ? 0U : 1U) << testing::PrintToString(found);
    EXPECT_THAT(found, testing::Each(testing::HasSubstr(objection)));
  }
}

}  // namespace
}  // namespace fauxlet::admission::scc
