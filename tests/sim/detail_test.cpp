#include <gmock/gmock.h>

#include <algorithm>

#include "sim/detail/detail_recorder.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

reports::RunDetail detail_of(const std::string& body) { return play_text(body, {}, {.detailed = true}).detail.value(); }

std::vector<std::string> lanes_and_texts(const reports::Timeline& timeline) {
  std::vector<std::string> lines;
  for (const reports::Moment& moment : timeline.moments) lines.push_back(moment.lane + ": " + moment.text);
  return lines;
}

TEST(Detail, IsKeptOnlyOnRequest) { EXPECT_FALSE(play_text(kPodWithDevice).detail); }

TEST(Detail, PutsEachMomentInItsLane) {
  const std::vector<std::string> lines = lanes_and_texts(detail_of(kPodWithDevice).timeline);
  EXPECT_THAT(lines, Contains("scenario: created Pod default/user"));
  EXPECT_THAT(lines, Contains("scheduler: changed ResourceClaim default/gpu: status.allocation, status.reservedFor"));
  EXPECT_THAT(lines, Contains("driver/gpu.example.com@n1: NodePrepareResources(gpu) succeeded"));
  EXPECT_THAT(lines, Contains("runtime/n1: default/user/main created with gpu.example.com/device=dev-0"));
}

TEST(Detail, KeepsTheChainOfADeletedPod) {
  const reports::PodRecord pod = detail_of(kPodWithDevice + R"(
  - expect: {container: {name: main, state: running}}
  - delete: pod/user
  - delete: resourceclaim/gpu)")
                                     .pods.at(0);
  EXPECT_TRUE(pod.deleted);
  const reports::ClaimChain& chain = pod.claims.at(0);
  EXPECT_THAT(chain.claim.facts, ElementsAre("gpu"));
  EXPECT_THAT(chain.allocation.facts, ElementsAre("gpu.example.com/n1/dev-0"));
  EXPECT_THAT(chain.prepare.facts, ElementsAre("by gpu.example.com on n1"));
  EXPECT_THAT(chain.cdi.facts, ElementsAre("gpu.example.com/device=dev-0"));
  EXPECT_THAT(chain.container.facts, ElementsAre("main"));
  EXPECT_LT(chain.reservation.time.value(), chain.prepare.time.value());
  EXPECT_LT(chain.prepare.time.value(), chain.container.time.value());
}

TEST(Detail, ShowsWhereAChainBreaks) {
  const reports::ClaimChain chain = detail_of(kPodWithDevice + R"(
  - fault: {driver: gpu.example.com, method: NodePrepareResources, claimError: too hot})")
                                        .pods.at(0)
                                        .claims.at(0);
  EXPECT_TRUE(chain.reservation.time);
  EXPECT_FALSE(chain.prepare.time);
  EXPECT_THAT(chain.prepare.error, HasSubstr("too hot"));
  EXPECT_FALSE(chain.container.time);
}

TEST(Detail, GivesAPodThatJoinsAPreparedClaimItsChain) {
  const reports::RunDetail detail = detail_of(kPodWithDevice + R"(
  - expect: {container: {name: main, state: running}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: second}
      spec:
        resourceClaims: [{name: shared, resourceClaimName: gpu}]
        containers: [{name: late, image: app, resources: {claims: [{name: shared}]}}])");
  const reports::ClaimChain& chain = detail.pods.at(1).claims.at(0);
  EXPECT_EQ(chain.entry, "shared");
  EXPECT_THAT(chain.container.facts, ElementsAre("late"));
  EXPECT_GT(chain.prepare.time, detail.pods.at(0).claims.at(0).prepare.time);
}

TEST(Detail, LeavesOutTheMiddleOfALongRunButNoStep) {
  TimelineRecorder recorder;
  for (int second = 0; second < 2000; ++second) {
    recorder.observe({second * 1s, "c", second % 500 == 0 ? Happening(StepBegun{}) : Happening(Logged{"line"})});
  }
  const reports::Timeline timeline = recorder.timeline();
  EXPECT_EQ(std::ranges::count(timeline.moments, "step", &reports::Moment::kind), 4);
  EXPECT_EQ(timeline.moments.size() + timeline.left_out, 2000U);
  EXPECT_EQ(timeline.left_out_from, 300s);
  EXPECT_EQ(timeline.left_out_to, 1299s);
}

TEST(Detail, KeepsThePodsWithBrokenChainsOfALargeRun) {
  DetailRecorder recorder;
  for (std::size_t i = 0; i <= PodChains::kPodsKept; ++i) {
    kube::Object pod(kube::kPods, {"default", std::to_string(i)});
    pod.edit().set_at({"metadata", "uid"}, std::to_string(i));
    if (i == PodChains::kPodsKept)
      pod.edit().set_at({"spec", "resourceClaims"}, Json::list({Json::map({{"resourceClaimName", "absent"}})}));
    recorder.observe({0s, "c", fakes::ObjectWritten{kube::kPods, {}, pod}});
  }
  const reports::RunDetail detail = recorder.detail();
  EXPECT_EQ(detail.pods_left_out, 1U);
  EXPECT_EQ(detail.pods.front().claims.at(0).claim.error, "there is no claim absent");
}

}  // namespace
}  // namespace fauxlet::sim
