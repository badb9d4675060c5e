// A served cluster forgets what is past, so that it can run for ever. Under AddressSanitizer these tests show that it
// forgets nothing that is still in use. They run in virtual time, which a served cluster's waits would not.

#include <gmock/gmock.h>

#include "sim/live/event_expiry.hpp"
#include "sim/run/runner.hpp"
#include "sim/scenario/finder.hpp"
#include "sim/world/systems.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

/// As under `serve`, a breach is only told, and the cluster goes on.
void forget_as_serve_does(Runner& runner) {
  runner.monitor().tell([](const auto& /*breach*/) {});
  runner.findings().tell([](const auto& /*finding*/) {});
  if (runner.scenario().always.empty()) runner.cluster().world().forget_the_past();
  runner.cluster().world().executor().spawn(expire_events(runner.cluster().world(), 20));
}

void delete_every_pod_by_force(Runner& runner) {
  const Json at_once = kube::DeleteOptions{.grace_period_seconds = 0}.to_json();
  for (const kube::Object& pod : runner.cluster().objects().peek_all(kube::kPods))
    static_cast<void>(
        runner.send({.verb = kube::Verb::Delete, .resource = kube::kPods, .key = pod.key(), .body = at_once}));
  runner.finish(Wait::Work);
  runner.monitor().on_settled(runner.cluster());
}

TEST(Forgetting, SurvivesEveryShippedScenario) {
  const std::vector<System> systems = systems_with({});
  const FoundScenarios found = find_scenarios({"scenarios"}, systems);
  ASSERT_GT(found.scenarios.size(), 100U);
  for (const Scenario& scenario : found.scenarios) {
    if (scenario.cluster.live.on()) continue;
    const PlayOptions options{.before_steps = forget_as_serve_does, .ending = delete_every_pod_by_force};
    // An expectation may miss what was forgotten, but nothing may throw.
    for (const reports::Failure& failure : play(scenario, options).failures)
      EXPECT_NE(failure.code, "error") << scenario.name << ": " << failure.message;
  }
}

TEST(Forgetting, KeepsAContainerUntilItHasEnded) {
  const auto ending = [](Runner& runner) {
    const History& history = runner.cluster().history();
    const kube::Object pod = runner.cluster().objects().peek(kube::kPods, {"default", "user"});
    runner.cluster().machine("n1")->kubelet().stop();
    delete_every_pod_by_force(runner);
    EXPECT_NE(history.container(pod.uid(), "main"), nullptr);
    runner.cluster().machine("n1")->kubelet().start();
    runner.come_to_rest();
    EXPECT_EQ(history.container(pod.uid(), "main"), nullptr);
  };
  play_text(kPodWithDevice + "\n  - expect: {container: {state: running}}", {},
            {.before_steps = forget_as_serve_does, .ending = ending});
}

}  // namespace
}  // namespace fauxlet::sim
