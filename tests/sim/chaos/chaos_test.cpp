#include "sim/chaos/chaos.hpp"

#include <gmock/gmock.h>

#include "reports/json_report.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/sweep/sweep.hpp"
#include "tests/sim/chaos/planted.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kOperatorStory = R"(
steps:
  - install: operator
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: stays, namespace: fleet, labels: {agent: ""}}}
  - expect: {daemonSet: {ready: 1}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: goes, namespace: fleet, labels: {agent: ""}}}
  - expect: {object: {kind: DeviceClass, metadata: {name: goes}}}
  - delete: configmap/fleet/goes
  - {expect: {object: {kind: DeviceClass}}, count: 1})";

constexpr std::string_view kDriverStory = R"(
steps:
  - install: planted
  - apply:
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: one}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: planted}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: stays}
        spec: &user
          resourceClaims: [{name: device, resourceClaimTemplateName: one}]
          containers: [{name: user, image: app, resources: {claims: [{name: device}]}}]
      - {apiVersion: v1, kind: Pod, metadata: {name: goes}, spec: *user}
  - {expect: {container: {name: user, state: running, env: {PLANTED: "1"}}}, count: 2}
  - delete: pod/goes
  - {expect: {claim: {}}, count: 1})";

struct Planted {
  const char* name;
  Bug bug;
  std::string_view story;
  /// Of what the failure must say.
  const char* sign;
};

void PrintTo(const Planted& planted, std::ostream* stream) { *stream << planted.name; }

class PlantedBug : public testing::TestWithParam<Planted> {};

TEST_P(PlantedBug, EscapesThePlainRunAndIsFoundShrunkAndReproduced) {
  const std::vector<System> systems = {planted_operator(GetParam().bug), planted_driver(GetParam().bug)};
  const Scenario scenario = scenario_from(GetParam().story, systems);
  ASSERT_TRUE(play(scenario, {}).passed());

  reports::RunRecord found;
  KnownCauses known;
  for (std::uint64_t seed = 0; seed < 1000 && found.passed(); ++seed)
    found = play_with_chaos(scenario, systems, {{.seed = seed}}, known);
  ASSERT_FALSE(found.passed());
  RecordProperty("seed", static_cast<int>(found.seed));
  RecordProperty("faults", static_cast<int>(found.chaos_faults.size()));
  EXPECT_THAT(reports::to_text(found.failures.front(), reports::Colour::Off), testing::HasSubstr(GetParam().sign));
  EXPECT_THAT(found.chaos_faults, testing::SizeIs(testing::AllOf(testing::Ge(1), testing::Le(3))));

  const Field reproduction = Field::parse("shrunk.yaml", found.reproduction).at(0);
  EXPECT_FALSE(play(read_scenario(reproduction, systems), {.seed = found.seed}).passed());
  const std::vector<System> mended = {planted_operator(Bug::None), planted_driver(Bug::None)};
  const reports::RunRecord after_the_fix = play(read_scenario(reproduction, mended), {.seed = found.seed});
  EXPECT_TRUE(after_the_fix.passed()) << reports::to_text(after_the_fix, reports::Colour::Off);
}

INSTANTIATE_TEST_SUITE_P(
    Chaos, PlantedBug,
    testing::Values(Planted{"Twin", Bug::TwinFromAStaleCache, kOperatorStory, "twin DaemonSets"},
                    Planted{"Finalizer", Bug::FinalizerBeforeCleanUp, kOperatorStory, "+ DeviceClass goes"},
                    Planted{"NotIdempotent", Bug::PrepareNotIdempotent, kDriverStory, "the device is in use"},
                    Planted{"StateLost", Bug::StateLostAtRestart, kDriverStory, "left behind by a claim"},
                    Planted{"NoSpecAfterReboot", Bug::SpecNotRewrittenAfterReboot, kDriverStory,
                            "unresolvable CDI devices"}),
    testing::PrintToStringParamName());

TEST(Chaos, FindsNothingInTheSameCodeWithoutItsBugs) {
  const std::vector<System> systems = {planted_operator(Bug::None), planted_driver(Bug::None)};
  for (const std::string_view story : {kOperatorStory, kDriverStory}) {
    const Scenario scenario = scenario_from(story, systems);
    std::uint64_t struck = 0;
    KnownCauses known;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const reports::RunRecord record = play_with_chaos(scenario, systems, {{.seed = seed}}, known);
      ASSERT_TRUE(record.passed()) << reports::to_text(record, reports::Colour::Off);
      struck += record.faults_struck;
    }
    EXPECT_GT(struck, 20);
  }
}

reports::ScenarioResult with_every_fault(std::string_view story, Bug bug, SweepOptions options) {
  const std::vector<System> systems = {planted_operator(bug)};
  options.style.every_fault = true;
  return sweep({scenario_from(story, systems)}, systems, options, {}).scenarios.at(0);
}

constexpr std::string_view kShortStory = R"(
steps:
  - install: operator
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: goes, namespace: fleet, labels: {agent: ""}}}
  - expect: {daemonSet: {ready: 1}}
  - delete: configmap/fleet/goes
  - {expect: {object: {kind: DeviceClass}}, count: 0})";

TEST(EveryFault, FindsWhatALaterStepWouldRemove) {
  const reports::ScenarioResult result = with_every_fault(kShortStory, Bug::TwinFromAStaleCache, {.jobs = 0});
  ASSERT_THAT(result.causes, testing::SizeIs(1));
  EXPECT_THAT(result.sample.chaos_faults, testing::ElementsAre(testing::HasSubstr("resource: daemonsets")));
  EXPECT_THAT(result.sample.reproduction, testing::Not(testing::HasSubstr("delete:")));
}

TEST(EveryFault, GroupsFailuresAndGivesOneResultWhateverTheShards) {
  const reports::ScenarioResult whole = with_every_fault(kShortStory, Bug::FinalizerBeforeCleanUp, {.jobs = 0});
  ASSERT_THAT(whole.causes, testing::SizeIs(1));
  EXPECT_GT(whole.causes.front().runs, 1);
  EXPECT_GT(whole.places.tried, whole.failed_runs);
  EXPECT_THAT(
      reports::to_text(whole, reports::Colour::Off),
      testing::AllOf(testing::HasSubstr("FAULT update configmaps fleet/goes by operator: crash"),
                     testing::HasSubstr("operator starts"), testing::HasSubstr("+ DeviceClass goes: 1 in place of 0")));

  reports::ScenarioResult merged =
      with_every_fault(kShortStory, Bug::FinalizerBeforeCleanUp, {.shard = 1, .shards = 2});
  EXPECT_LT(merged.places.count, whole.places.count);
  merged.merge(with_every_fault(kShortStory, Bug::FinalizerBeforeCleanUp, {.jobs = 2, .shard = 0, .shards = 2}));
  const auto gist = [](const reports::ScenarioResult& result) {
    return std::tuple(result.runs, result.failed_runs, result.places.tried, result.places.not_reached,
                      result.causes.at(0).example.reproduction, result.causes.at(0).other_faults);
  };
  EXPECT_EQ(gist(reports::result_from_json(reports::to_json(merged))), gist(whole));
}

TEST(EveryFault, CountsThePlacesThatAnInterruptionLeavesUntried) {
  const std::vector<System> systems = {planted_operator(Bug::None)};
  std::uint64_t places = 0;
  SweepListener listener;
  listener.on_progress = [&](std::uint64_t done, std::uint64_t runs) {
    // The first run lists the places.
    places = runs - 1;
    return done < 3;
  };
  const reports::Report report =
      sweep({scenario_from(kShortStory, systems)}, systems, {.style = {.every_fault = true}, .jobs = 0}, listener);
  ASSERT_GT(places, 2);
  EXPECT_THAT(reports::to_text(report.scenarios.at(0), reports::Colour::Off),
              testing::HasSubstr("(2 of " + std::to_string(places) + " places tried"));
}

TEST(Chaos, FailsWhereItCanInjectNothingUnlessItIsSwitchedOff) {
  const std::vector<System> systems;
  for (const bool every_fault : {false, true}) {
    const auto failures = [&](std::string_view story) {
      const SweepOptions options{.style = {.chaos = !every_fault, .every_fault = every_fault}, .jobs = 0};
      return sweep({scenario_from(story, systems)}, systems, options, {}).scenarios.at(0).sample.failures;
    };
    EXPECT_EQ(failures("\nsteps: []").at(0).code, "chaos-injected-nothing");
    EXPECT_TRUE(failures("\nchaos: false\nsteps: []").empty());
  }
}

}  // namespace
}  // namespace fauxlet::sim
