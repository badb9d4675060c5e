#include <gmock/gmock.h>

#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(RunStep, ReachesTheClusterAndIsSeenByLaterSteps) {
  const reports::RunRecord record = play_text(kPodWithDevice + R"(
  - expect: {container: {pod: user, state: running}}
  - run: tests/support/api.sh GET /api/v1/namespaces/default/pods/${{ pod/user .metadata.name }}
    output: {status: {phase: Running}}
  - run: tests/support/api.sh DELETE /api/v1/namespaces/default/pods/user
  - expect: {claim: {name: gpu, allocated: false}}
  - {expect: {container: {pod: user}}, count: 0})");
  EXPECT_TRUE(record.passed()) << reports::to_text(record, reports::Colour::Off);
  EXPECT_TRUE(record.live);
  EXPECT_FALSE(play_text(kPodWithDevice).live);
}

TEST(RunStep, MatchesItsStandardOutputAsAShellWouldKeepIt) {
  EXPECT_EQ(failure_of(R"(
steps:
  - {run: echo one; echo noise >&2, output: one}
  - {run: echo 3, output: 3}
  - {run: seq 2, output: "1\n2\n"}
  - {run: seq 100, output: {$matches: '99\n100$'}}
  - {run: 'echo "[b, a]"', output: [a, b]})"),
            "");
  EXPECT_THAT(failure_of("\nsteps: [{run: echo one, output: two}]"),
              AllOf(HasSubstr("does not match"), HasSubstr("one")));
  EXPECT_THAT(failure_of("\nsteps: [{run: seq 3, output: {$contains: '4'}}]"), HasSubstr("  2\n  3\n"));
  EXPECT_THAT(failure_of("\nsteps: [{run: 'echo {', output: {a: 1}}]"), HasSubstr("neither JSON nor YAML"));
}

TEST(RunStep, FailsWithItsEndingAndItsLastLines) {
  EXPECT_THAT(failure_of("\nsteps: [{run: 'seq 100000; echo why >&2; exit 4'}]"),
              AllOf(HasSubstr("test.yaml:3: step 1: the command exited with code 4"), HasSubstr("why")));
  EXPECT_THAT(failure_of("\nsteps: [{run: kill -s USR1 $$}]"), HasSubstr("was ended by signal"));
  EXPECT_THAT(failure_of("\nsteps: [{run: sleep 600, timeout: 50ms}]"), HasSubstr("did not end within 50ms"));
}

TEST(RunStep, IsTriedAgainWithinItsTime) {
  EXPECT_EQ(failure_of(R"(
steps:
  - run: test -e "$KUBECONFIG.tried" || { touch "$KUBECONFIG.tried"; exit 1; }
    within: 1m)"),
            "");
}

TEST(LiveWorld, ChecksWhatMustAlwaysHoldWhileACommandRuns) {
  EXPECT_THAT(failure_of(R"(
always: [{object: {kind: Namespace, metadata: {name: forbidden}}, count: 0}]
steps:
  - run: |
      tests/support/api.sh POST /api/v1/namespaces '{"metadata": {"name": "forbidden"}}'
      sleep 600)"),
              HasSubstr("this must always hold"));
}

TEST(LiveWorld, SettlesOnlyOnceATerminatingPodIsGone) {
  EXPECT_EQ(failure_of(kPodWithDevice + R"(
  - run: "true"
  - expect: {container: {pod: user, state: running}}
  - fault: {driver: gpu.example.com, method: NodeUnprepareResources, delay: 500ms, times: 1}
  - delete: pod/user
  - wait: settled
  - {expect: {object: {kind: Pod}}, count: 0, within: 0s})"),
            "");
}

}  // namespace
}  // namespace fauxlet::sim
