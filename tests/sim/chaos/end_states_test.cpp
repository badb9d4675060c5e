#include "sim/chaos/end_states.hpp"

#include <gmock/gmock.h>

#include "fauxlet/core/yaml.hpp"

namespace fauxlet::sim {
namespace {

using testing::ElementsAre;

Fact fact_of(std::string kind, std::string name, std::string_view yaml) {
  return {std::move(kind), std::move(name), std::string(yaml), *parse_yaml(yaml)};
}

std::vector<Fact> end_of(std::vector<Fact> facts) {
  std::ranges::sort(facts);
  return facts;
}

TEST(EndStates, LeavesOutOnlyTheFieldsThatVaryWithoutFaults) {
  EndStates states({});
  states.add({fact_of("Site", "default/a", "{status: {token: x, ready: 1}}")});
  states.add({fact_of("Site", "default/a", "{status: {token: z, ready: 1}}")});
  EXPECT_THAT(states.varying(), ElementsAre("Site default/a status.token"));
  EXPECT_TRUE(states.compare({fact_of("Site", "default/a", "{status: {token: w, ready: 1}}")}).empty());
  EXPECT_THAT(states.compare({fact_of("Site", "default/a", "{status: {token: w, ready: 0}}")}).lines,
              ElementsAre("~ Site default/a: status.ready is 0, not 1"));
}

TEST(EndStates, LearnsNamesThatAProgramMakesUpAndStillCountsTheirObjects) {
  EndStates states({});
  states.add({fact_of("Secret", "default/key-ab12", "{type: Opaque}")});
  states.add({fact_of("Secret", "default/key-77f0", "{type: Opaque}")});
  const Fact third = fact_of("Secret", "default/key-0000", "{type: Opaque}");
  EXPECT_TRUE(states.compare({third}).empty());
  EXPECT_THAT(states.compare(end_of({third, fact_of("Secret", "default/key-1111", "{type: Opaque}")})).lines,
              ElementsAre("+ Secret default/key-*: 2 in place of 1"));
}

TEST(EndStates, LeavesOutWhatTheScenarioNames) {
  EndStates states({{"Site", "*", "status.conditions"}, {"ConfigMap", "log-*", ""}});
  states.add({fact_of("Site", "default/a", "{status: {conditions: [{type: Ready, reason: New}], ready: 1}}")});
  const Fact log = fact_of("ConfigMap", "default/log-1", "{}");
  const auto site = [](std::string_view yaml) { return fact_of("Site", "default/a", yaml); };
  EXPECT_TRUE(
      states.compare(end_of({log, site("{status: {conditions: [{type: Ready, reason: Old}], ready: 1}}")})).empty());
  EXPECT_FALSE(states.compare(end_of({log, site("{status: {ready: 2}}")})).empty());
}

TEST(EndStates, TakesEitherRivalButNeverLearnsThatAPodNeedNotRun) {
  const auto pods = [](std::string_view a, std::string_view b) {
    return end_of({fact_of("Pod", "default/a", a), fact_of("Pod", "default/b", b)});
  };
  EndStates states({});
  states.add(pods("{phase: Running}", "{phase: Pending}"));
  EXPECT_TRUE(states.compare(pods("{phase: Pending}", "{phase: Running}")).empty());
  states.add(pods("{phase: Running}", "{phase: Running}"));
  EXPECT_FALSE(states.compare(pods("{phase: Running}", "{phase: Failed}")).empty());
}

}  // namespace
}  // namespace fauxlet::sim
