#include <gmock/gmock.h>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/client.hpp"
#include "reports/json_report.hpp"
#include "reports/merge.hpp"
#include "sim/sweep/sweep.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::HasSubstr;

reports::Report swept(const std::vector<std::string>& bodies, const std::vector<System>& systems,
                      SweepOptions options) {
  std::vector<Scenario> scenarios;
  for (const std::string& body : bodies) scenarios.push_back(scenario_from(body, systems));
  options.jobs = 0;
  return sweep(scenarios, systems, options, {});
}

/// Gives what the console says if the scenario fails, and nothing if it passes.
std::string complaint_about(const std::string& body, const std::vector<System>& systems = {}) {
  const reports::ScenarioResult result = swept({body}, systems, {}).scenarios.at(0);
  return result.passed() ? "" : reports::to_text(result, reports::Colour::Off);
}

/// Gives the scenario with the line that its failure offers.
std::string with_offered_line(const std::string& body, const std::string& complaint) {
  const std::size_t start = complaint.find("allows: ");
  return body + "\n" + complaint.substr(start, complaint.find('\n', start) - start);
}

const std::string kForgetfulPod = replace_all(kPodWithDevice, ", resources: {claims: [{name: gpu}]}", "");

TEST(Findings, ADeviceThatReachesNoContainerFailsTheRunUnlessThatIsExpectedOrAllowed) {
  EXPECT_EQ(complaint_about(kPodWithDevice), "");
  const std::string complaint = complaint_about(kForgetfulPod);
  EXPECT_THAT(complaint, HasSubstr("device-not-injected: gpu.example.com/device=dev-0 was prepared for claim "
                                   "default/gpu, but reached no container of pod default/user"));
  EXPECT_THAT(complaint, HasSubstr("claim-not-named"));
  EXPECT_EQ(complaint_about(with_offered_line(kForgetfulPod, complaint)), "");
  EXPECT_EQ(complaint_about(kForgetfulPod + "\nallows: [device-not-injected]"), "");
  EXPECT_NE(complaint_about(kForgetfulPod + "\nallows: [{device-not-injected: pod default/other}]"), "");
  EXPECT_EQ(complaint_about(kForgetfulPod + "\n  - expect: {container: {pod: user, cdiDevices: []}}"), "");
  EXPECT_NE(complaint_about(kForgetfulPod + "\n  - expect: {container: {pod: user, state: running}}"), "");
}

TEST(Findings, ExpectingNoDeviceInASidecarDoesNotExcuseTheMainContainer) {
  const std::string two = replace_all(kForgetfulPod, "image: app}]", "image: app}, {name: logger, image: app}]");
  EXPECT_THAT(complaint_about(two + "\n  - expect: {container: {name: logger, cdiDevices: []}}"),
              HasSubstr("device-not-injected"));
}

TEST(Findings, AContainerThatLosesItsDeviceInARebootFailsTheRun) {
  const std::string rebooted = replace_all(kPodWithDevice, "devices: 1}", "devices: 1, rewriteSpec: false}") +
                               "\n  - expect: {container: {state: running}}\n  - restart: node/n1";
  EXPECT_THAT(complaint_about(rebooted), HasSubstr("the runtime refuses container main"));
  EXPECT_EQ(complaint_about(rebooted + "\n  - expect: {container: {reason: CreateContainerError}}"), "");
}

Task<int> give_up(Process& process) {
  process.executor.log("no configuration");
  co_return 3;
}

Task<int> panic_when_stopped(Process& process) {
  co_await process.stopping.wait();
  throw std::runtime_error("closed twice");
}

Task<int> fail_when_stopped(Process& process) {
  co_await process.stopping.wait();
  co_return 1;
}

Task<int> read_secrets(Process& process) {
  const kube::Request request{.verb = kube::Verb::List, .resource = kube::kSecrets};
  const auto answer = co_await process.api.send(request);
  if (!answer) process.executor.log(answer.error().message);
  co_await process.stopping.wait();
  co_return 0;
}

const std::string kProgramInAPod = R"(
programs: {tool: {builtin: tool}}
steps:
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: main, image: tool}]}})";

TEST(Findings, AProgramThatExitsUnaskedFailsTheRunWithItsLastWords) {
  const std::vector<System> systems = system_of("tool", give_up);
  const std::string complaint = complaint_about(kProgramInAPod, systems);
  EXPECT_THAT(complaint, HasSubstr("program-failed: container main (tool) exited with code 3, in pod default/p on n1"));
  EXPECT_THAT(complaint, HasSubstr("no configuration"));
  EXPECT_EQ(complaint_about(with_offered_line(kProgramInAPod, complaint), systems), "");
  for (const std::string fact : {"exitCode: 3", "reason: CrashLoopBackOff", "restarts: 2"})
    EXPECT_EQ(complaint_about(kProgramInAPod + "\n  - expect: {container: {pod: p, " + fact + "}}", systems), "")
        << fact;
  EXPECT_NE(complaint_about(kProgramInAPod + "\n  - expect: {container: {pod: p, created: true}}", systems), "");
}

TEST(Findings, AProgramThatIsStoppedMayEndWithAnyCodeButMustNotPanic) {
  const std::string running = kProgramInAPod + "\n  - expect: {container: {state: running}}";
  EXPECT_EQ(complaint_about(running + "\n  - delete: pod/p", system_of("tool", fail_when_stopped)), "");
  EXPECT_THAT(complaint_about(running + "\n  - delete: pod/p", system_of("tool", panic_when_stopped)),
              HasSubstr("panic: closed twice"));
  for (const std::string step : {"crash: tool", "exit: {pod: p, code: 9}", "restart: node/n1"})
    EXPECT_EQ(complaint_about(running + "\n  - " + step, system_of("tool", panic_when_stopped)), "") << step;
}

TEST(Findings, AProgramThatItsProbeKillsFailsTheRun) {
  const std::string probed =
      replace_all(kProgramInAPod, "image: tool", "image: tool, livenessProbe: {tcpSocket: {port: 80}}");
  EXPECT_THAT(complaint_about(probed + "\n  - wait: 1m", system_of("tool", fail_when_stopped)),
              testing::AllOf(HasSubstr("was killed by its liveness probe"), HasSubstr("connection refused"),
                             testing::Not(HasSubstr("is inert"))));
  const std::string with_sidecar = replace_all(probed, "containers: [", "containers: [{name: side, image: helper}, ");
  EXPECT_THAT(complaint_about(with_sidecar + "\n  - wait: 1m", system_of("tool", fail_when_stopped)),
              HasSubstr("container side is inert and answers no port; if it should, add helper to programs"));
}

TEST(Findings, AForbiddenRequestFailsTheRunUnlessThatIsExpected) {
  const std::vector<System> systems = system_of("tool", read_secrets);
  const std::string complaint = complaint_about(kProgramInAPod, systems);
  EXPECT_THAT(complaint, HasSubstr("forbidden: container main may not list secrets"));
  EXPECT_EQ(complaint_about(with_offered_line(kProgramInAPod, complaint), systems), "");
  EXPECT_EQ(complaint_about(kProgramInAPod + "\n  - expect: {container: {log: {$contains: is forbidden}}}", systems),
            "");
}

TEST(Findings, AProgramThatNoContainerRanFailsTheRun) {
  const std::string mistyped = replace_all(kProgramInAPod, "image: tool", "image: tool:1");
  const std::string complaint = complaint_about(mistyped, system_of("tool", fail_when_stopped));
  EXPECT_THAT(complaint, HasSubstr("no container ran the program for tool"));
  EXPECT_THAT(complaint, HasSubstr("the nearest image that ran no program is tool:1"));
}

/// The pod lands on either node, as the seed has it.
const std::string kFaultOnOneNode = R"(
cluster: {nodes: 2}
steps:
  - fault: {image: app, node: n1, error: boom, times: 1}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: main, image: app}]}})";

TEST(Findings, AFaultMustStrikeUnderSomeSeed) {
  int failed_alone = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed)
    failed_alone += static_cast<int>(swept({kFaultOnOneNode}, {}, {.first_seed = seed}).failed());
  EXPECT_THAT(failed_alone, testing::AllOf(testing::Gt(0), testing::Lt(8)));
  EXPECT_EQ(swept({kFaultOnOneNode}, {}, {.seeds = 8}).failed(), 0);
  EXPECT_THAT(complaint_about(replace_all(kFaultOnOneNode, "image: app,", "image: other,")),
              HasSubstr("test.yaml:5:12: fault-never-struck"));
}

TEST(Findings, AFaultThatStruckInNoShardFailsTheMergedReport) {
  const std::string body = "\nsteps: [{fault: {image: other, error: boom}}]";
  std::vector<reports::Report> shards;
  for (std::uint64_t shard = 0; shard < 2; ++shard) {
    const Json saved = reports::to_json(swept({body}, {}, {.seeds = 26, .shard = shard, .shards = 2}));
    shards.push_back(*reports::report_from_json(saved));
  }
  EXPECT_EQ(reports::merge_reports(shards)->failed(), 1);
}

TEST(Findings, AFakedVolumeFailsTheRunAndWhatChangesNoOutcomeIsANote) {
  EXPECT_THAT(complaint_about(R"(
steps:
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {volumes: [{name: v, nfs: {server: a, path: /b}}],
            containers: [{name: main, image: app, volumeMounts: [{name: v, mountPath: /v}]}]}})"),
              HasSubstr("not-modelled: nfs volumes"));

  const std::string harmless = R"(
drivers: [{name: gpu.example.com, devices: [{name: a, taints: [{key: k, effect: NoSchedule}]}]}]
steps:
  - apply: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: n1}, spec: {podSelector: {}}}
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: m, image: app, command: [a]}]}})";
  const reports::RunRecord run = play_text(harmless);
  EXPECT_TRUE(run.passed());
  const auto named = [](const char* code) { return testing::Field(&reports::Remark::code, code); };
  EXPECT_THAT(run.notes, testing::ElementsAre(named("field-dropped"), named("inert-command"), named("no-effect")));
  EXPECT_EQ(play_text(harmless, {}, {.strict = true}).failures.size(), 3);
}

TEST(Findings, RunAsNonRootIsNotedUntilTheUserOfTheImageIsKnown) {
  const std::string steps = R"(
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: p}
      spec: {containers: [{name: main, image: "example.com/busybox:1", securityContext: {runAsNonRoot: true}}]}
  - expect: {container: {state: running}})";
  const reports::RunRecord unknown = play_text(steps);
  EXPECT_TRUE(unknown.passed());
  EXPECT_THAT(unknown.notes, testing::ElementsAre(testing::Field(&reports::Remark::code, "unknown-image-user")));
  EXPECT_TRUE(play_text("\nprograms: {'example.com/*': {user: 1000}}" + steps, {}, {.strict = true}).passed());
  for (const std::string bad : {"''", "-1", "'1:2:3'", "'1:'", "4294967296", "[1]"})
    EXPECT_THROW(scenario_from("\nprograms: {app: {user: " + bad + "}}\nsteps: []", {}), InputError) << bad;
}

TEST(Findings, APodOverALimitOfItsStorageIsNotModelled) {
  const auto failure = [](const std::string& empty_dir, const std::string& limits) {
    return failure_of(R"(
programs: {writer: {builtin: writer}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: p}
      spec:
        volumes: [{name: scratch, emptyDir: )" +
                          empty_dir + R"(}]
        containers: [{name: main, image: writer, volumeMounts: [{name: scratch, mountPath: /tmp}], resources: {limits: )" +
                          limits + "}}]",
                      system_of("writer", [](Process& process) -> Task<int> {
                        EXPECT_TRUE(process.files.write("/tmp/a", std::string(1024, 'x')));
                        EXPECT_TRUE(process.files.write("/tmp/b", std::string(1024, 'x')));
                        co_await process.stopping.wait();
                        co_return 0;
                      }));
  };
  EXPECT_EQ(failure("{sizeLimit: 2Ki}", "{ephemeral-storage: 2Ki}"), "");
  EXPECT_THAT(failure("{sizeLimit: 2047}", "{}"), testing::HasSubstr("over the sizeLimit of its volume scratch"));
  EXPECT_THAT(failure("{}", "{ephemeral-storage: 2047}"), testing::HasSubstr("over its limit of ephemeral-storage"));
  EXPECT_EQ(failure("{medium: Memory}", "{ephemeral-storage: 2047}"), "");
}

TEST(Findings, AnExpectationAboutEvictionIsNotModelledUnlessSomebodyElseEvicts) {
  const std::string pod = R"(
steps:
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: main, image: app}]}}
)";
  const std::string denial = "  - {expect: {object: {kind: Pod, status: {reason: Evicted}}}, count: 0}";
  const auto by_name = testing::HasSubstr("Eviction under pressure is not modelled");
  EXPECT_THAT(failure_of(pod + denial), by_name);
  EXPECT_THAT(failure_of("\nalways: [{event: {reason: Evicted}, count: 0}]" + pod), by_name);
  EXPECT_THAT(play_text(pod + "  - expect: {event: {reason: Evicted}}").notes,
              testing::ElementsAre(testing::Field(&reports::Remark::message, by_name)));
  const std::string evicted_by_a_step =
      "  - {patch: {kind: Pod, metadata: {name: p}, status: {phase: Failed, reason: Evicted}}, subresource: status}\n"
      "  - delete: pod/p\n";
  EXPECT_EQ(failure_of(pod + evicted_by_a_step + denial), "");
}

TEST(Findings, AnUnknownNameIsRefused) {
  EXPECT_THROW(scenario_from("\nallows: [forbiden]\nsteps: []", {}), InputError);
  EXPECT_THROW(read_allow_flags({"forbiden=x"}), InputError);
  EXPECT_EQ(read_allow_flags({"forbidden=a=b"}).at(0).text, "a=b");
}

}  // namespace
}  // namespace fauxlet::sim
