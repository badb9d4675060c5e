#include <algorithm>
#include <array>

#include "sim/scenario/finder.hpp"
#include "src/kube/pod_group.hpp"
#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Judged from what the runtime did: the pod is ready or has succeeded, each container that asks for devices got
/// some, and each of its claims is still its own and reached a container.
bool is_healthy(const Cluster& cluster, const kube::Pod& pod) {
  if (pod.deleting() || !(pod.ready() || pod.phase() == "Succeeded")) return false;
  std::vector<std::string> injected;
  std::size_t entries_named = 0;
  for (const Json& container : pod.all_containers()) {
    const History::Container* known = cluster.history().container(pod.uid(), container["name"].str());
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
        if (!is_healthy(cluster, each)) continue;
        with_devices += explanation.chains.empty() ? 0 : 1;
        EXPECT_TRUE(explanation.causes().empty())
            << scenario.name << ": " << to_text(explanation, reports::Colour::Off);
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
  };
  for (const auto& [bug, pod_name, code, phrase] : bugs) {
    const Told told = told_of_bug(bug + "/broken", pod_name);
    EXPECT_EQ(told.codes, Codes{code}) << bug;
    EXPECT_THAT(told.text, testing::HasSubstr(phrase));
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
