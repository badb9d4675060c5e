#include <gmock/gmock.h>

#include "sim/run/runner.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::HasSubstr;

/// Makes calls that the kubelet never would, by speaking for it.
class ForgedVolumeCalls : public testing::Test {
 protected:
  void SetUp() override { runner.set_up(); }

  void call(const std::string& method, Json request) {
    request.set("volume", "v1");
    World& world = runner.cluster().world();
    world.record(fakes::CallStarted{++last_id, "n1", "csi.example.com", method, {}, request});
    world.record(fakes::CallFinished{last_id, ""});
  }

  std::string breach() {
    try {
      runner.run_until(runner.now() + 1s);
      runner.settle();
    } catch (const reports::Failure& failure) {
      return failure.message;
    }
    return "";
  }

  const Json staging = Json::map({{"stagingPath", "/staged"}});
  const Json target = Json::map({{"targetPath", "/var/lib/kubelet/pods/uid/volumes/v1"}});
  const Json both = Json::map({{"stagingPath", "/staged"}, {"targetPath", target["targetPath"]}});
  std::uint64_t last_id = 1000;
  const Scenario scenario = scenario_from("\ncsiDrivers: [{name: csi.example.com}]\nsteps: []", {});
  Trace trace;
  Runner runner{scenario, 0, trace};
};

TEST_F(ForgedVolumeCalls, TheRightOrderBreaksNothing) {
  call("NodeStageVolume", staging);
  call("NodePublishVolume", both);
  call("NodeUnpublishVolume", target);
  call("NodeUnstageVolume", staging);
  EXPECT_EQ(breach(), "");
}

TEST_F(ForgedVolumeCalls, AVolumeIsStagedBeforeItIsPublished) {
  call("NodePublishVolume", both);
  EXPECT_THAT(breach(), HasSubstr("staged-before-publish is broken: on n1, volume v1 of csi.example.com is being pub"));
}

TEST_F(ForgedVolumeCalls, AVolumeIsUnpublishedBeforeItIsUnstaged) {
  call("NodeStageVolume", staging);
  call("NodePublishVolume", both);
  call("NodeUnstageVolume", staging);
  EXPECT_THAT(breach(), HasSubstr("is being unstaged, and is still published"));
}

TEST_F(ForgedVolumeCalls, AVolumeDoesNotOutliveItsPod) {
  call("NodePublishVolume", target);
  EXPECT_THAT(breach(), HasSubstr("no-leaked-volumes is broken: volume v1 is still published"));
}

}  // namespace
}  // namespace fauxlet::sim
