#include <set>

#include "sim/import/import.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/sim/explain/situation.hpp"

namespace fauxlet::sim::explain {
namespace {

using testing::HasSubstr;

const std::string kNic = "deviceClassName: nic.example.com";
const std::string kExtended = "featureGates: {DRAExtendedResource: true}";
const std::string kOnFirstNode = "nodeSelector: {kubernetes.io/hostname: n1}";

std::string gpu_as_resource() {
  return step(
      "patch: {kind: DeviceClass, metadata: {name: gpu.example.com}, spec: {extendedResourceName: example.com/gpu}}");
}

std::string allocated_by_hand(std::string_view uid) {
  return step(fmt::format(R"({{subresource: status, patch: {{kind: ResourceClaim, metadata: {{name: c}}, status: {{
      allocation: {{devices: {{results: [{{request: r, driver: gpu.example.com, pool: n1, device: d0}}]}}}},
      reservedFor: [{{resource: pods, name: p, uid: "{}"}}]}}}}}})",
                          uid));
}

std::string bound_by_hand() {
  return step("apply: {apiVersion: v1, kind: Binding, metadata: {name: p}, target: {kind: Node, name: n1}}");
}

std::string mapped(std::string_view resources, std::string_view resource, std::string_view request) {
  return gpus(kExtended) + gpu_as_resource() + claim("c") +
         pod_with("p",
                  fmt::format("schedulerName: outside, containers: [{{name: main, image: app, resources: {{{}}}}}]",
                              resources)) +
         allocated_by_hand("${{ pod/p .metadata.uid }}") +
         step(fmt::format(
             R"({{subresource: status, patch: {{kind: Pod, metadata: {{name: p}}, status: {{extendedResourceClaimStatus: {{
             resourceClaimName: c, requestMappings: [{{containerName: main, resourceName: {}, requestName: {}}}]}}}}}}}})",
             resource, request)) +
         bound_by_hand();
}

std::vector<Situation> healthy_situations() {
  const std::string failing =
      step("fault: {driver: gpu.example.com, method: NodePrepareResources, error: cold, times: 1}");
  return {
      {"Running", gpus() + claim("c") + pod("p", {"c"}), {}, "created with gpu.example.com/device=d0"},
      {"NoDeviceWanted", gpus() + pod("p", {}), {}, "asks for no device"},
      {"Recovered", gpus() + failing + claim("c") + pod("p", {"c"}), {}, "prepared by gpu.example.com"},
      {"InitContainerOnly",
       gpus() + claim("c") + pod_with("p", R"(resourceClaims: [{name: c, resourceClaimName: c}],
           initContainers: [{name: first, image: app, resources: {claims: [{name: c}]}}], containers: [{name: main, image: app}])"),
       {},
       "container first"},
      {"Finished",
       gpus() + claim("c") + pod("p", {"c"}, "restartPolicy: Never") + step("exit: {pod: p}"),
       {},
       "released"},
      {"Gated",
       gpus() + claim("c") + pod("p", {"c"}, "schedulingGates: [{name: example.com/queue}]"),
       {},
       "gate example.com/queue"},
      {"ExtendedResource",
       gpus(kExtended) + gpu_as_resource() +
           pod_with("p", "containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 1}}}]"),
       {},
       "passes on request container-0-request-0"},
      {"DevicePlugin",
       "\ndevicePlugins: [{resource: example.com/fpga, devices: 1}]\nsteps:" +
           pod_with("p", "containers: [{name: main, image: app, resources: {limits: {example.com/fpga: 1}}}]"),
       {},
       "resource example.com/fpga -> container main ok"},
      {"MappedByHand", mapped("limits: {example.com/gpu: 1}", "example.com/gpu", "r"), {}, "passes on request r"},
  };
}

std::vector<Situation> allocation_situations() {
  const std::string two = "deviceClassName: gpu.example.com, count: 2";
  return {
      {"ClaimMissing", gpus() + claim("cc") + pod("p", {"c"}), {"claim-missing"}, "nearest in the namespace cc"},
      {"TemplateMissing",
       gpus() + pod_with("p",
                         "resourceClaims: [{name: c, resourceClaimTemplateName: t}], "
                         "containers: [{name: main, image: app, resources: {claims: [{name: c}]}}]"),
       {"template-missing"},
       "no ResourceClaimTemplate t"},
      {"ClassMissing",
       gpus() + claim("c", "deviceClassName: gpus.example.com") + pod("p", {"c"}),
       {"class-missing"},
       "with the class gpu.example.com"},
      {"NoSlices",
       gpus() + step("delete: resourceslice/n1-gpu.example.com") + claim("c") + pod("p", {"c"}),
       {"no-slices"},
       "drivers with devices nic.example.com"},
      {"NearestDevice",
       gpus() + claim("c", gpu_where("gpu.model == 'small' && gpu.index > 5")) + pod("p", {"c"}),
       {"no-matching-device"},
       "index > 5 nearest: gpu.example.com/n1/d1 index = 1"},
      {"TooFewOnOneNode",
       gpus("nodes: 2") + claim("c", "deviceClassName: gpu.example.com, count: 3") + pod("p", {"c"}),
       {"no-matching-device"},
       "3 devices nearest: node n1 2 devices"},
      {"Constraint",
       gpus() +
           claim_with("c", "requests: [{name: r, exactly: {" + two +
                               "}}], constraints: [{matchAttribute: gpu.example.com/model}]") +
           pod("p", {"c"}),
       {"no-matching-device"},
       "d0 ('big'), d1 ('small')"},
      {"ClaimsTooManyTogether",
       gpus() + claim("a", two) + claim("b") + pod("p", {"a", "b"}),
       {"no-matching-device"},
       "all of them at once"},
      {"OneOfTwoClaims",
       gpus() + claim("a", kNic) + claim("b", gpu_where("gpu.model == 'huge'")) + pod("p", {"a", "b"}),
       {"no-matching-device"},
       "claim a -> container main: no cause"},
      {"TwoFaults",
       gpus() + claim("a", "deviceClassName: none") + pod("p", {"a", "b"}),
       {"class-missing", "claim-missing"},
       "2 causes"},
      {"TaintedDevice",
       gpus("featureGates: {DRADeviceTaints: true}") +
           step(R"(apply: {apiVersion: resource.k8s.io/v1alpha3, kind: DeviceTaintRule, metadata: {name: hot},
           spec: {deviceSelector: {driver: gpu.example.com}, taint: {key: hot, effect: NoSchedule}}})") +
           claim("c") + pod("p", {"c"}),
       {"no-matching-device"},
       "tainted by DeviceTaintRule hot"},
      {"ExtendedResourceTooLarge",
       gpus(kExtended) + gpu_as_resource() +
           pod_with("p", "containers: [{name: main, image: app, resources: {limits: {example.com/gpu: 3}}}]"),
       {"no-matching-device"},
       "3 devices"},
  };
}

std::vector<Situation> placement_situations() {
  const std::string big = gpu_where("gpu.model == 'big'");
  const std::string big_held = claim("held", big) + pod("holder", {"held"}, kOnFirstNode) + claim("c", big);
  const auto busy = [](std::string_view name, std::string_view claims) {
    return pod_with(name, fmt::format("resourceClaims: [{{name: c, resourceClaimName: {}}}], containers: [{{name: "
                                      "main, image: app, resources: {{requests: {{cpu: 5}}, claims: [{{name: c}}]}}}}]",
                                      claims));
  };
  return {
      {"DevicesInUse",
       gpus() + big_held + pod("p", {"c"}),
       {"devices-in-use"},
       "d0 held by claim default/held (pod holder)"},
      {"InUseOnTheChosenNode",
       gpus("nodes: 2") + big_held + pod("p", {"c"}, kOnFirstNode),
       {"devices-in-use"},
       "free, but on n2"},
      {"SelectorError",
       gpus() + claim("c", gpu_where("gpu.modle == 'big'")) + pod("p", {"c"}),
       {"selector-error"},
       "Replace modle with model"},
      {"NotAllocated", gpus() + claim("c") + pod("p", {"c"}, "nodeName: n1"), {"not-allocated"}, "spec.nodeName n1"},
      {"NodeSelector",
       gpus("nodes: [{name: n1, labels: {zone: a}}]") + claim("c") + pod("p", {"c"}, "nodeSelector: {zone: b}"),
       {"unschedulable"},
       "wants zone=b; the node has zone=a"},
      {"NodeTaint",
       gpus("nodes: [{name: n1, taints: [{key: gpu, effect: NoSchedule}]}]") + claim("c") + pod("p", {"c"}),
       {"unschedulable"},
       "taint gpu:NoSchedule"},
      {"NodeFull",
       gpus() + claim("a") + busy("other", "a") + claim("c") + busy("p", "c"),
       {"unschedulable"},
       "requests 5; the node has 3 left"},
      {"SharedClaimOnAnotherNode",
       gpus("nodes: 2") + claim("c") + pod("holder", {"c"}, kOnFirstNode) +
           pod("p", {"c"}, "nodeSelector: {kubernetes.io/hostname: n2}"),
       {"unschedulable"},
       "a claim of the pod holds already"},
  };
}

std::vector<Situation> node_situations() {
  const std::string user = claim("c") + pod("p", {"c"});
  const std::string two_claims = claim("a", kNic) + claim("c") + pod("p", {"a", "c"});
  const auto fault = [](std::string_view what) {
    return step(fmt::format("fault: {{driver: gpu.example.com, {}}}", what));
  };
  const std::string rival = step(R"(node: {name: n1, files: {/var/run/cdi/old.yaml:
      "{cdiVersion: 0.8.0, kind: gpu.example.com/device, devices: [{name: d0, containerEdits: {env: [A=b]}}]}"}})");
  const std::string shared_cpu = "\nsteps:" + step("{install: cpu-driver, args: [--cpu-device-mode=individual]}") +
                                 claim("c", "deviceClassName: dra.cpu") +
                                 pod_with("p", R"(resourceClaims: [{name: c, resourceClaimName: c}], containers: [
          {name: one, image: app, resources: {claims: [{name: c}]}}, {name: two, image: app, resources: {claims: [{name: c}]}}])");
  const std::string one_gpu = "limits: {example.com/gpu: 1}";
  return {
      {"NotReserved",
       gpus() + step("stop: controller-manager") + claim("c") + pod("p", {"c"}, "schedulerName: outside") +
           allocated_by_hand("earlier") + bound_by_hand(),
       {"not-reserved"},
       "only the UID counts"},
      {"DriverNotRegistered",
       gpus() + step("stop: driver/gpu.example.com") + two_claims,
       {"driver-not-registered"},
       "gpu.example.com has not registered"},
      {"PrepareRefused",
       gpus() + fault("method: NodePrepareResources, claimError: no firmware") + two_claims,
       {"prepare-failed"},
       "ResourceClaim c: no firmware"},
      {"PrepareCallFailed",
       gpus() + fault("method: NodePrepareResources, error: crashed") + two_claims,
       {"prepare-failed"},
       "crashed"},
      {"ClaimNotNamed",
       gpus() + claim("c") +
           pod_with("p", "resourceClaims: [{name: c, resourceClaimName: c}], containers: [{name: main, image: app}]"),
       {"claim-not-named"},
       "Add resources: {claims: [{name: c}]}"},
      {"NativeResource",
       mapped("requests: {memory: 1Gi}", "memory", "r"),
       {"native-resource-mapping"},
       "serves extended resources only"},
      {"ZeroRequest",
       mapped("limits: {example.com/gpu: 0}", "example.com/gpu", "r"),
       {"zero-request"},
       "container main requests 0"},
      {"OneOfTwoResourcesMapped",
       mapped("limits: {example.com/gpu: 1, example.com/fpga: 1}", "example.com/fpga", "r"),
       {"request-not-mapped"},
       "example.com/fpga for container main"},
      {"NoMappingAtAll",
       gpus(kExtended) + gpu_as_resource() +
           pod_with("p", "nodeName: n1, containers: [{name: main, image: app, resources: {" + one_gpu + "}}]"),
       {"request-not-mapped"},
       "the status is not set"},
      {"MappedRequestName", mapped(one_gpu, "example.com/gpu", "r0"), {"request-name-mismatch"}, "Replace r0 with r"},
      {"NamedRequestName",
       gpus() + claim("c") +
           pod_with("p",
                    "resourceClaims: [{name: c, resourceClaimName: c}], containers: [{name: main, image: app, "
                    "resources: {claims: [{name: c, request: s}]}}]"),
       {"request-name-mismatch"},
       "Replace s with r"},
      {"NoCdiIds", gpus("", "cdiDevices: [],") + user, {"no-cdi-ids"}, "returned no CDI ID", Shows::OnNodeOnly},
      {"SpecMissing",
       gpus("", "writeSpec: false,") + two_claims,
       {"cdi-spec-missing"},
       "gpu.example.com/device=d0 files that define it none"},
      {"SpecInvalid",
       gpus("", "edits: {env: [BARE]},") + user,
       {"cdi-spec-invalid"},
       "file /var/run/cdi/gpu.example.com-device_d0.json rule",
       Shows::OnNodeOnly},
      {"SpecConflict", gpus() + rival + user, {"cdi-spec-conflict"}, "/var/run/cdi/old.yaml", Shows::OnNodeOnly},
      {"NriRefused", shared_cpu, {"nri-refused"}, "already bound to pod"},
      {"DriverGoneAtTheEnd",
       gpus() + user + step("stop: driver/gpu.example.com") + step("delete: pod/p"),
       {"unprepare-blocked"},
       "is not registered on n1"},
      {"UnprepareFails",
       gpus() + user + fault("method: NodeUnprepareResources, error: busy") + step("delete: pod/p"),
       {"unprepare-blocked"},
       "busy"},
  };
}

std::vector<Situation> later_release_situations() {
  const std::string cpus = R"(
cluster: {kubernetes: "1.36", featureGates: {DRANodeAllocatableResources: true}}
drivers:
  - name: cpu.example.com
    devices:
      - {name: a, nodeAllocatableResourceMappings: {cpu: {allocationMultiplier: "5"}}}
      - {name: b, nodeAllocatableResourceMappings: {cpu: {allocationMultiplier: "5"}}}
steps:)";
  const std::string one = claim("c", "deviceClassName: cpu.example.com");
  const std::string half_a_pool = gpus(R"(kubernetes: "1.35")") + step(R"(apply: [
      {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: late},
       spec: {selectors: [{cel: {expression: "device.driver == 'late.example.com'"}}]}},
      {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: late}, spec: {driver: late.example.com,
       nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 2}, devices: [{name: d0}]}}])");
  return {
      {"NodeAllocatable", cpus + one + pod("p", {"c"}), {}, "counts as cpu 5 of the node"},
      {"NodeAllocatableTooLarge",
       cpus + claim("c", "deviceClassName: cpu.example.com, count: 2") + pod("p", {"c"}),
       {"unschedulable"},
       "the pod requests 10 (10 through its claim c); the node has 8 left"},
      {"IncompletePool",
       half_a_pool + claim("c", "deviceClassName: late") + pod("p", {"c"}),
       {"no-slices"},
       "lacks some of its slices"},
  };
}

std::vector<Situation> situations() {
  std::vector<Situation> all;
  for (const auto& some : {healthy_situations(), allocation_situations(), placement_situations(), node_situations(),
                           device_plugin_situations(), runtime_situations(), later_release_situations()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

class Causes : public testing::TestWithParam<Situation> {};

TEST_P(Causes, ShowInTheSimulationItsDumpAndItsImport) {
  const Situation& situation = GetParam();
  const Ending ending = ending_of(situation.scenario);
  EXPECT_EQ(ending.told.codes, situation.codes) << ending.told.text;
  EXPECT_THAT(ending.told.text, HasSubstr(situation.phrase));
  if (situation.shows == Shows::OnNodeOnly) return;

  Evidence dump = ending.dump();
  dump.cover_all_kinds();
  EXPECT_EQ(tell(dump, "p").codes, situation.codes) << tell(dump, "p").text;

  const std::string imported = importing::scenario_for(dump, pod_named(dump, "pod/p"));
  SCOPED_TRACE(imported);
  const Told again =
      ending_of(read_scenario(Field::parse("imported.yaml", imported).at(0), shipped_systems()), "p").told;
  EXPECT_EQ(again.codes, situation.codes) << again.text;
  EXPECT_THAT(imported, HasSubstr("- expect:"));
}

TEST_P(Causes, AreNeverInventedWhenAKindIsMissing) {
  const Situation& situation = GetParam();
  if (situation.shows == Shows::OnNodeOnly) return;
  const Ending ending = ending_of(situation.scenario);
  for (const kube::Resource* kind : relevant_kinds()) {
    if (*kind == kube::kPods) continue;
    const Told told = tell(ending.dump_without(kind->kind), "p");
    // The scheduler's own word does not tell a resource that is in use from one that nobody offers.
    Codes true_ones = situation.codes;
    if (contains(told.text, "Insufficient example.com/fpga")) true_ones.emplace_back("resource-unavailable");
    // Nor is a claim reserved that has no allocation.
    if (situation.codes == Codes{"not-allocated"}) true_ones.emplace_back("not-reserved");
    EXPECT_THAT(told.codes, testing::IsSubsetOf(true_ones)) << "without " << kind->kind << ": " << told.text;
    if (ending.told.stuck) {
      EXPECT_TRUE(told.stuck) << "without " << kind->kind << ": " << told.text;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Explain, Causes, testing::ValuesIn(situations()), testing::PrintToStringParamName());

TEST(ExplainCodes, EachHasASituation) {
  // This one needs a driver in a container, and is among the gallery's.
  std::set<std::string> tested = {"cdi-dir-not-mounted"};
  for (const Situation& situation : situations()) tested.insert(situation.codes.begin(), situation.codes.end());
  EXPECT_EQ(tested.size(), static_cast<std::size_t>(Code::UnprepareBlocked));
}

}  // namespace
}  // namespace fauxlet::sim::explain
