#include "sim/check/check.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "fauxlet/core/text.hpp"
#include "sim/world/systems.hpp"
#include "tests/sim/chaos/planted.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim::check {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// What came of all checks on one driver.
struct Results {
  /// Those whose own rule was broken.
  std::set<std::string> broken;
  std::set<std::string> hindered;
  std::set<std::string> skipped;
};

reports::RunRecord play_named(std::string_view name, std::string_view scenario, const Target& target,
                              const std::vector<System>& own = {}, std::uint64_t seed = 0) {
  const std::vector<const Check*> checks = all_checks();
  const std::vector<System> systems = systems_with(own);
  return play_check(**std::ranges::find(checks, name, &Check::name), target, scenario_from(scenario, systems),
                    {.seed = seed});
}

std::string text_of(const reports::RunRecord& record) { return reports::to_text(record, reports::Colour::Off); }

std::string verdict_of(std::string_view name, std::string_view scenario, const Target& target = {"gpu.example.com"}) {
  return text_of(play_named(name, scenario, target));
}

Results results_of(std::string_view scenario, const std::string& driver, const std::vector<System>& own = {},
                   std::uint64_t seed = 0) {
  Results results;
  for (const Check* check : all_checks()) {
    const reports::RunRecord record = play_named(check->name, scenario, {driver}, own, seed);
    if (!record.skipped.empty()) results.skipped.emplace(check->name);
    if (record.passed()) continue;
    (contains(text_of(record), "rule: ") ? results.broken : results.hindered).emplace(check->name);
  }
  return results;
}

TEST(CheckDriver, PassesTheCpuDriverWithIndividualCpus) {
  const Results results = results_of(R"(
cluster: {nodes: 2}
steps: [{install: cpu-driver, args: [--cpu-device-mode=individual]}])",
                                     "dra.cpu");
  EXPECT_THAT(results.broken, IsEmpty());
  EXPECT_THAT(results.hindered, IsEmpty());
  EXPECT_THAT(results.skipped, UnorderedElementsAre("admin-access-disturbs-nobody", "mounts-and-hooks-resolve",
                                                    "config-reaches-subrequests", kUpgradeCheck));
}

TEST(CheckDriver, AsksForSmallSharesOfGroupedCpus) {
  const Results results = results_of(R"(
cluster: {featureGates: {DRAConsumableCapacity: true}}
steps: [{install: cpu-driver}])",
                                     "dra.cpu", {}, 7);
  EXPECT_THAT(results.broken, IsEmpty());
  EXPECT_THAT(results.hindered, IsEmpty());
  EXPECT_THAT(results.skipped,
              UnorderedElementsAre("one-claim-per-device", "device-stays-taken-after-a-crash", "pools-stay-on-one-node",
                                   "mounts-and-hooks-resolve", "config-reaches-subrequests", kUpgradeCheck));
}

TEST(CheckDriver, FindsWhatTheScriptedDriverLeavesOut) {
  const Results results = results_of(R"(
cluster: {nodes: 2}
drivers: [{name: gpu.example.com, devices: 4, api: v1beta1}]
steps: [{wait: 1s}])",
                                     "gpu.example.com");
  EXPECT_THAT(results.broken, UnorderedElementsAre("one-claim-per-device", "republishes-wiped-slices"));
  EXPECT_THAT(results.hindered, IsEmpty());
  EXPECT_THAT(results.skipped, testing::IsSupersetOf({"has-its-permissions", "stops-on-sigterm", "nri-reconnects"}));
}

TEST(CheckDriver, PassesAScriptedDriverThatIsExclusiveAndRepublishes) {
  for (const char* name : {"one-claim-per-device", "device-stays-taken-after-a-crash", "republishes-wiped-slices"}) {
    EXPECT_THAT(verdict_of(name, R"(
drivers: [{name: gpu.example.com, devices: 2, exclusive: true, republish: true}]
steps: [{wait: 1s}])"),
                HasSubstr("ok "))
        << name;
  }
}

TEST(CheckDriver, FindsPlantedBugs) {
  const std::map<Bug, std::string_view> finders = {{Bug::PrepareNotIdempotent, "prepare-can-be-repeated"},
                                                   {Bug::SpecNotRewrittenAfterReboot, "reboot-restores-cdi-specs"},
                                                   {Bug::StateLostAtRestart, "unprepares-after-a-crash"}};
  for (const auto& [bug, name] : finders) {
    const auto play_with = [name = name](Bug planted) {
      return text_of(
          play_named(name, "\nsteps: [{install: planted}]", {"planted.example.com"}, {planted_driver(planted)}));
    };
    EXPECT_THAT(play_with(bug), HasSubstr("rule: ")) << name;
    EXPECT_THAT(play_with(Bug::None), HasSubstr("ok ")) << name;
  }
}

TEST(CheckDriver, TakesAHealthStreamThatIsUnimplementedForNone) {
  EXPECT_THAT(text_of(play_named("health-names-published-devices", "\nsteps: [{install: planted}]",
                                 {"planted.example.com"}, {planted_driver(Bug::None)})),
              HasSubstr("the driver says that it has no health to report"));
}

TEST(CheckDriver, SaysWhatItSawAndWhatToFix) {
  EXPECT_THAT(verdict_of("reboot-restores-cdi-specs", R"(
drivers: [{name: gpu.example.com, devices: 1, rewriteSpec: false}]
steps: [{wait: 1s}])"),
              AllOf(HasSubstr("the CDI device gpu.example.com/device=dev-0 is in no spec"),
                    HasSubstr("fix:  Write the spec on every prepare"), HasSubstr("rebooted n1")));
  EXPECT_THAT(verdict_of("requests-stay-apart", R"(
drivers: [{name: gpu.example.com, devices: 2, requestNames: false}]
steps: [{wait: 1s}])"),
              HasSubstr("a container that names request left would also get n1/dev-1 for all requests"));
  EXPECT_THAT(verdict_of("runs-a-pod", R"(
drivers: [{name: gpu.example.com, devices: 1, writeSpec: false}]
steps: [{wait: 1s}])"),
              AllOf(HasSubstr("pod user-1 did not start"), HasSubstr("unresolvable CDI devices")));
}

TEST(CheckDriver, BlamesNoRuleForWhatFailsBeforeIt) {
  EXPECT_THAT(verdict_of("unprepare-can-be-repeated", R"(
drivers: [{name: gpu.example.com, devices: 1}]
steps: [{fault: {driver: gpu.example.com, method: NodePrepareResources, claimError: no firmware}}])"),
              AllOf(HasSubstr("the check could not be made: preparing claim first failed: no firmware"),
                    Not(HasSubstr("rule: "))));
}

TEST(CheckDriver, TakesNoSilenceForARefusal) {
  EXPECT_THAT(verdict_of("refuses-missing-claim", R"(
drivers: [{name: gpu.example.com, devices: 1}]
steps: [{fault: {driver: gpu.example.com, method: NodePrepareResources, delay: 1m}}])"),
              AllOf(HasSubstr("got no answer"), HasSubstr("rule: ")));
}

TEST(CheckDriver, SkipsWhatTheDriverGivesNoRoomFor) {
  constexpr std::string_view kOneBareDevice = R"(
drivers: [{name: gpu.example.com, devices: 1, cdiDevices: []}]
steps: [{wait: 1s}])";
  EXPECT_THAT(verdict_of("answers-whole-batches", kOneBareDevice), HasSubstr("it needs more devices than n1 has"));
  EXPECT_THAT(verdict_of("cdi-ids-resolve", kOneBareDevice), HasSubstr("the driver returns no CDI IDs"));
  EXPECT_THAT(verdict_of("takes-concurrent-calls", kOneBareDevice), HasSubstr("ok "));
}

TEST(CheckDriver, TellsWhyThereIsNoDriver) {
  constexpr std::string_view kGpus = "\ndrivers: [{name: gpu.example.com, devices: 1}]\nsteps: [{wait: 1s}]";
  EXPECT_THAT(verdict_of("registers", kGpus, {"gpu.example.org"}), HasSubstr("there are devices of gpu.example.com"));
  EXPECT_THAT(verdict_of("cdi-ids-resolve", kGpus, {"gpu.example.com", "fast"}),
              HasSubstr("the scenario makes no DeviceClass \"fast\""));
  EXPECT_THAT(verdict_of("registers", R"(
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: plugin}
      spec:
        containers: [{name: main, image: example.com/gpu:1}]
        volumes: [{name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry}}])"),
              HasSubstr("add --program example.com/gpu:1=PATH"));
}

}  // namespace
}  // namespace fauxlet::sim::check
