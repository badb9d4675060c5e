#include <algorithm>
#include <array>

#include "sim/scenario/finder.hpp"
#include "sim/scenario/scenario.hpp"
#include "src/kube/pod_group.hpp"
#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Judged from what the runtime did: the pod is ready or has succeeded, each container that asks for devices got
/// some, and each of its claims is still its own and reached a container.
bool is_healthy(const Cluster& cluster, const Evidence& evidence, const kube::Pod& pod) {
  if (pod.deleting() || !(pod.ready() || pod.phase() == "Succeeded")) return false;
  std::vector<std::string> injected;
  std::size_t entries_named = 0;
  for (const Json& container : pod.all_containers()) {
    const History::Container* known = cluster.history().container(pod.uid(), container["name"].str());
    const auto missed = evidence.node_facts().missed_nri_plugins(pod, container["name"].str());
    if (missed && !missed->empty()) return false;
    const std::vector<std::string> ids = known != nullptr && known->created ? known->created->cdi_devices : Codes();
    const auto is_device = [](const Json::Member& request) { return contains(request.key, "/"); };
    const std::size_t asked = container["resources"]["claims"].size();
    const bool mapped =
        !pod.extended_resource_claim()["requestMappings"].item_with("containerName", container["name"].str()).is_null();
    if (ids.empty() &&
        (asked > 0 || mapped || std::ranges::any_of(container["resources"]["requests"].members(), is_device)))
      return false;
    injected.insert(injected.end(), ids.begin(), ids.end());
    entries_named += asked;
  }
  if (pod.finished()) return entries_named >= pod.claims().size();
  return std::ranges::all_of(pod.claim_names(), [&](const std::string& name) {
    const kube::ResourceClaim held = cluster.objects().peek(kube::kResourceClaims, {pod.ns(), name});
    const auto known = cluster.history().claims().find({pod.node_name(), held.uid()});
    if (!kube::is_reserved_for(held, pod) || known == cluster.history().claims().end()) return false;
    return std::ranges::any_of(known->second.prepared, [&](const auto& by_driver) {
      return std::ranges::any_of(by_driver.second, [&](const fakes::PreparedDevice& device) {
        return std::ranges::find_first_of(device.cdi_ids, injected) != device.cdi_ids.end();
      });
    });
  });
}

TEST(ShippedScenarios, NoHealthyPodGetsACause) {
  const FoundScenarios found = find_scenarios({"scenarios"}, shipped_systems());
  int with_devices = 0;
  for (const Scenario& scenario : found.scenarios) {
    PlayOptions options;
    options.inspect = [&](Cluster& cluster) {
      const Evidence evidence = evidence_of(cluster);
      Explainer explainer(evidence);
      for (const auto& [key, each] : evidence.all(kube::kPods)) {
        const Explanation explanation = explainer.explain(each);
        if (!is_healthy(cluster, evidence, each)) continue;
        with_devices += explanation.chains.empty() ? 0 : 1;
        EXPECT_TRUE(explanation.is_fine()) << scenario.name << ": " << to_text(explanation, reports::Colour::Off);
      }
    };
    play(scenario, options);
  }
  EXPECT_GT(with_devices, 40);
}

Told told_of_bug(const std::string& file, const std::string& pod_name) {
  return ending_of(read_scenario(Field::read("scenarios/bugs/" + file + ".yaml").at(0), shipped_systems()), pod_name)
      .told;
}

TEST(ShippedScenarios, EachBugOfTheGalleryGetsItsCause) {
  const std::vector<std::array<std::string, 4>> bugs = {
      {"native-cpu-mapping", "pinned", "native-resource-mapping", "node-allocatable DRA"},
      {"wrong-request-name", "trainer", "request-name-mismatch", "Replace container-0-request-0 with one"},
      {"bound-without-reservation", "trainer", "not-reserved", "status.reservedFor none"},
      {"reboot-empties-cdi-directory", "trainer", "cdi-spec-missing", "which empties /var/run/cdi"},
      {"spec-with-empty-edits", "trainer", "cdi-spec-invalid", "empty device edits"},
      {"driver-without-cdi-mount", "pinned", "cdi-dir-not-mounted", "container dracpu"},
      {"terminating-without-driver", "trainer", "unprepare-blocked", "is not registered on n1"},
      {"device-plugin-not-running", "trainer", "resource-unavailable", "No node offers example.com/fpga"},
      {"device-plugin-late-after-reboot", "trainer", "device-plugin-unavailable", "create it anew"},
      {"allocate-fails", "trainer", "allocate-failed", "the bitstream is missing"},
      {"runtime-reads-other-folders", "trainer", "cdi-spec-not-loaded", "Add /var/run/cdi"},
      {"spec-newer-than-runtime", "trainer", "cdi-spec-not-loaded", "Upgrade the runtime"},
      {"runtime-without-cdi", "trainer", "runtime-without-cdi", "enable_cdi = true"},
      {"hook-not-on-node", "trainer", "hook-failed", "Put its program at that path on the node"},
      {"mount-of-missing-library", "trainer", "device-mount-failed", "/usr/lib/libgpu.so.1 exists on n1"},
      {"nri-plugin-away", "trainer", "nri-plugin-missed", "then delete the pod"},
      {"spec-removed-under-pod", "trainer", "cdi-spec-missing", "Delete the pod and create it again"},
      {"partitions-share-counters", "trainer", "no-matching-device", "counter memory of set gpu-0 has 8Gi"},
      {"forgotten-taint-rule", "trainer", "no-matching-device", "Delete the DeviceTaintRule maintenance"},
      {"kubelet-wipes-slices", "trainer", "no-slices", "First restart the driver on n1"},
      {"driver-pod-crashes", "trainer", "no-slices", "First get pod/kube-system/dracpu-"},
      {"driver-pods-forbidden", "trainer", "no-slices", "FailedCreate: Error creating"},
  };
  for (const auto& [bug, pod_name, code, phrase] : bugs) {
    const Told told = told_of_bug(bug + "/broken", pod_name);
    EXPECT_EQ(told.codes, Codes{code}) << bug;
    EXPECT_THAT(told.text, testing::HasSubstr(phrase));
  }
  // Each mended scenario from here on does what the fix says, and leaves nothing to explain.
  constexpr std::size_t kFirstWithItsFix = 7;
  for (const auto& [bug, pod_name, code, phrase] : std::span(bugs).subspan(kFirstWithItsFix)) {
    const Told told = told_of_bug(bug + "/mended", pod_name);
    EXPECT_TRUE(told.codes.empty() && !told.stuck) << bug << ": " << told.text;
  }
}

TEST(FailedExpectation, CarriesTheExplanationOfItsOwnPodOnly) {
  const std::string pending = gpus() + claim("c", "deviceClassName: none") + pod("p", {"c"}) + pod("q", {"absent"});
  const auto failure = [&](const std::string& pattern) { return failure_of(pending + step("expect: " + pattern)); };
  EXPECT_THAT(failure("{container: {pod: p, state: running}}"), testing::HasSubstr("class-missing"));
  EXPECT_THAT(failure("{claim: {name: c, allocated: true}}"), testing::HasSubstr("class-missing"));
  EXPECT_THAT(failure("{claim: {name: absent}}"), testing::HasSubstr("claim-missing"));
  EXPECT_THAT(failure("{container: {pod: other}}"), testing::Not(testing::HasSubstr("BROKEN")));
}

}  // namespace
}  // namespace fauxlet::sim::explain
