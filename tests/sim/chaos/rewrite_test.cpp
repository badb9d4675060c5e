#include "sim/chaos/rewrite.hpp"

#include <gmock/gmock.h>

#include "fauxlet/core/yaml.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

/// What a step becomes under faults; null if it is left out.
Json under_faults(const std::string& step) {
  return with_faults(scenario_from("\nsteps: [" + step + "]", {}), {.steps = 1}, 0)["steps"].item(0);
}

TEST(Rewrite, StillWaitsForALogLineAndForARestart) {
  EXPECT_EQ(under_faults("{expect: {container: {name: main, log: {$contains: up}}}, count: 2}"),
            *parse_yaml("{wait: 10m, until: {container: {log: {$contains: up}, name: main}}, count: 2}"));
  EXPECT_EQ(under_faults("{expect: {container: {name: main, restarts: 2}}, count: 1}"),
            *parse_yaml(R"({wait: 10m, until: {container: {name: main, restarts: {$cel: "self >= 2"}}}})"));
}

TEST(Rewrite, WaitsForNothingThatAFaultMayMakeFalseForGood) {
  EXPECT_EQ(under_faults("{expect: {container: {name: main, restarts: 0}}}"),
            *parse_yaml("{wait: 10m, until: {container: {name: main}}}"));
  EXPECT_EQ(under_faults("{expect: {container: {log: {$contains: error}}}, count: 0}"), Json());
  EXPECT_EQ(under_faults("{expect: {event: {reason: BackOff}}, count: 0}"), Json());
}

}  // namespace
}  // namespace fauxlet::sim
