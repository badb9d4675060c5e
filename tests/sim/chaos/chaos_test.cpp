#include "sim/chaos/chaos.hpp"

#include <gmock/gmock.h>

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
  for (std::uint64_t seed = 0; seed < 1000 && found.passed(); ++seed)
    found = play_with_chaos(scenario, systems, {.seed = seed}, Shrink::Yes);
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
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const reports::RunRecord record = play_with_chaos(scenario, systems, {.seed = seed}, Shrink::Yes);
      ASSERT_TRUE(record.passed()) << reports::to_text(record, reports::Colour::Off);
      struck += record.faults_struck;
    }
    EXPECT_GT(struck, 20);
  }
}

}  // namespace
}  // namespace fauxlet::sim
