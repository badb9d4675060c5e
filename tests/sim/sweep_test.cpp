#include "sim/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::HasSubstr;

const std::string kRunsProgram = R"(
steps:
  - install: program
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {restartPolicy: Never, containers: [{name: main, image: program}]}}
  - expect: {object: {kind: Pod, status: {phase: Succeeded}}})";

Task<int> fail_by_chance(Process& process) { co_return process.executor.random().chance(0.3) ? 1 : 0; }

Task<int> die_outright(Process& /*process*/) { co_return std::raise(SIGKILL); }

Task<int> never_yield(Process& /*process*/) {
  std::this_thread::sleep_for(1h);
  co_return 0;
}

auto verdict_of(const reports::ScenarioResult& result) {
  return std::tuple(result.runs, result.failed_seeds, result.sample.seed, result.probes);
}

TEST(Sweeps, GiveOneResultWhateverTheJobsAndShards) {
  const std::vector<System> systems = system_of("program", fail_by_chance);
  const std::vector<Scenario> scenarios = {scenario_from(kRunsProgram, systems)};
  const auto swept = [&](SweepOptions options) {
    options.seeds = 27;
    return sweep(scenarios, systems, options, {}).scenarios.at(0);
  };

  const reports::ScenarioResult alone = swept({.jobs = 0});
  ASSERT_THAT(alone.failed_runs, testing::AllOf(testing::Gt(0), testing::Lt(27)));
  EXPECT_EQ(alone.sample.seed, alone.failed_seeds.front());
  EXPECT_EQ(verdict_of(swept({.jobs = 2})), verdict_of(alone));

  reports::ScenarioResult merged = swept({.shard = 1, .shards = 2});
  EXPECT_EQ(merged.runs, 2);
  merged.merge(swept({.shard = 0, .shards = 2}));
  EXPECT_EQ(verdict_of(merged), verdict_of(alone));
}

TEST(Sweeps, ACrashingScenarioCostsOnlyItself) {
  const std::vector<System> systems = system_of("program", die_outright);
  const reports::Report report =
      sweep({scenario_from(kRunsProgram, systems), scenario_from(kPodWithDevice, systems)}, systems, {}, {});
  EXPECT_THAT(report.scenarios.at(0).sample.failures.at(0).message, HasSubstr("crashed with signal 9"));
  EXPECT_TRUE(report.scenarios.at(1).passed());
}

TEST(Sweeps, AnEndlessScenarioIsStopped) {
  const std::vector<System> systems = system_of("program", never_yield);
  const reports::Report report = sweep({scenario_from(kRunsProgram, systems)}, systems, {.timeout = 200ms}, {});
  EXPECT_THAT(report.scenarios.at(0).sample.failures.at(0).message, HasSubstr("stopped after 200ms"));
}

TEST(Sweeps, AnInterruptionKeepsWhatIsDone) {
  const std::vector<System> systems = system_of("program", never_yield);
  SweepListener listener;
  listener.on_progress = [](std::uint64_t done, std::uint64_t /*runs*/) { return done == 0; };
  const reports::Report report =
      sweep({scenario_from(kPodWithDevice, systems), scenario_from(kRunsProgram, systems)}, systems, {}, listener);
  EXPECT_TRUE(report.interrupted);
  EXPECT_EQ(report.passed(), 1);
  EXPECT_EQ(report.failed(), 0);
}

}  // namespace
}  // namespace fauxlet::sim
