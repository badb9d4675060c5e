#include <gmock/gmock.h>

#include "fauxlet/core/text.hpp"
#include "sim/trace/trace_json.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string failure_after_pod(const std::string& steps) { return failure_of(kPodWithDevice + "\n" + steps); }

TEST(Steps, ACountMayBeAnUpperBound) {
  const std::string lead = "\ncluster: {nodes: 2}\nsteps:\n  - {expect: {object: {kind: Node}}, within: 1s, count: ";
  EXPECT_EQ(failure_of(lead + "{atMost: 2}}"), "");
  EXPECT_EQ(failure_of(lead + "{atMost: 3}}"), "");
  EXPECT_THAT(failure_of(lead + "{atMost: 1}}"), testing::HasSubstr("expected at most 1 matching"));
}

TEST(Steps, AFailedExpectationShowsTheNearestDocumentAndTheEvents) {
  EXPECT_THAT(failure_after_pod("  - expect: {container: {name: main, cdiDevices: [other]}}"),
              AllOf(testing::StartsWith("test.yaml:16: step 2: within 3m0s: no container matches"),
                    HasSubstr("! cdiDevices  [other]   [gpu.example.com/device=dev-0]\n"),
                    HasSubstr("  name        main      main\n"), HasSubstr("pod/user Normal Started")));
}

TEST(Steps, NoneIsNeverTrueMerelyBecauseItIsEarly) {
  EXPECT_THAT(failure_after_pod("  - {expect: {call: {}}, count: 0}"), HasSubstr("expected 0 matching call, found 1"));
  EXPECT_THAT(failure_after_pod("  - expect: {container: {created: false}}"), HasSubstr("! created"));
  EXPECT_THAT(failure_after_pod("  - expect: {container: {cdiDevices: []}}"), HasSubstr("! cdiDevices"));
}

TEST(Steps, WithinAndForBoundTheTime) {
  const std::string wiped =
      "  - stop: driver/gpu.example.com\n  - {expect: {object: {kind: ResourceSlice}}, count: 0, within: ";
  EXPECT_THAT(failure_after_pod(wiped + "20s}"), HasSubstr("within 20s"));
  EXPECT_EQ(failure_after_pod(wiped + "40s}"), "");
  EXPECT_THAT(
      failure_after_pod("  - stop: driver/gpu.example.com\n  - {expect: {object: {kind: ResourceSlice}}, for: 1m}"),
      HasSubstr("of 1m0s: there is no ResourceSlice"));
}

TEST(Steps, ARefusalMustComeExactlyWhenExpected) {
  const std::string patch = "  - patch: {kind: Pod, metadata: {name: user}, spec: {restartPolicy: Never}}";
  EXPECT_THAT(failure_after_pod(patch), HasSubstr("refused this with 422 Invalid"));
  EXPECT_THAT(failure_after_pod(patch + "\n    refused: {code: 403}"), HasSubstr("! code  403       422"));
  EXPECT_THAT(failure_after_pod("  - {delete: pod/user, refused: {code: 403}}"), HasSubstr("should have refused"));
}

TEST(Steps, AReferenceWithoutAValueFailsItsStep) {
  EXPECT_THAT(failure_after_pod("  - delete: 'pod/${{ pod/user .status.nominatedNodeName }}'"),
              HasSubstr("pod/user has no .status.nominatedNodeName"));
  EXPECT_THAT(failure_after_pod("  - {expect: {claim: {name: '${{ pod/other .metadata.name }}'}}, count: 0}"),
              HasSubstr("pod/other does not exist"));
}

TEST(Steps, ExitAndDeletePickByLabels) {
  EXPECT_EQ(failure_after_pod(R"(
  - expect: {container: {state: running}}
  - exit: {labels: {app: user}, code: 3}
  - expect: {container: {restarts: 1}}
  - {delete: pod, labels: {app: user}}
  - {expect: {container: {}}, count: 0})"),
            "");
  EXPECT_THAT(failure_after_pod("  - delete: {labels: {app: other}}"), HasSubstr("no Pod has the labels {app: other}"));
  EXPECT_THAT(failure_after_pod("  - exit: {pod: user}"), HasSubstr("no running container"));
}

TEST(Steps, AlwaysSeesWhatLastsOnlyAMoment) {
  EXPECT_THAT(failure_of("\nalways: [{container: {created: true, state: waiting}, count: 0}]" + kPodWithDevice),
              AllOf(testing::StartsWith("test.yaml:3:"), HasSubstr("must always hold")));
}

TEST(Steps, ADriverWhoseSliceIsRefusedFailsTheSetUpWithTheReason) {
  EXPECT_THAT(failure_of("\ndrivers: [{name: d.example.com, devices: [{name: Not_Valid}]}]\nsteps: []"),
              AllOf(HasSubstr("set-up: d.example.com did not come up on n1"), HasSubstr("Not_Valid")));
}

std::string trace_of(const std::string& body, std::uint64_t seed) {
  std::string text;
  const reports::RunRecord record = play_text(
      body, {}, {.seed = seed, .observer = [&](const TraceEntry& entry) { text += to_json(entry).dump() + "\n"; }});
  EXPECT_TRUE(record.passed()) << reports::to_text(record, reports::Colour::Off);
  return text;
}

TEST(Traces, FollowFromTheSeed) {
  EXPECT_EQ(trace_of(kPodWithDevice, 7), trace_of(kPodWithDevice, 7));
  EXPECT_NE(trace_of(kPodWithDevice, 7), trace_of(kPodWithDevice, 8));
}

TEST(Faults, EachKindStrikesAsOftenAsToldAndIsSurvived) {
  const std::pair<const char*, const char*> cases[] = {
      {"api: scheduler, verb: update, conflict: true, times: 2", "conflict"},
      {"api: scheduler, resource: pods/binding, error: busy, times: 2", "error"},
      {"api: kubelet, verb: write, lostReply: true, times: 2", "lost reply"},
      {"api: scheduler, verb: write, crash: true, times: 2", "crash"},
      {"api: kubelet/n1, resource: pods, reboot: true, after: 1, times: 2", "reboot"},
      {"watch: kubelet, resource: pods, delay: 9s, times: 2", "delay of 9s"},
      {"write: /var/run/cdi, error: full, times: 2", "error"},
      {"image: app, error: gone, times: 2", "error"},
  };
  for (const auto& [fault, effect] : cases) {
    const std::string step = "steps:\n  - fault: {" + std::string(fault) + "}\n";
    const std::string body = replace_all(kPodWithDevice, "steps:\n", step) +
                             "\n  - {expect: {container: {state: running, cdiDevices: {$length: 1}}}, within: 10m}";
    std::vector<std::string> strikes = split(trace_of(body, 0), '\n');
    std::erase_if(strikes, [](const std::string& line) { return !contains(line, R"("type":"fault")"); });
    EXPECT_THAT(strikes, testing::ElementsAre(HasSubstr(effect), HasSubstr(effect))) << fault;
  }
}

}  // namespace
}  // namespace fauxlet::sim
