#include "fakes/scheduler/queue.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "sim/executor/loop.hpp"
#include "tests/fakes/scheduler/objects.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Queue : public testing::Test {
 protected:
  void add(const std::string& name, const std::string& spec = "{}") {
    queue_.update(object_named(name, yaml("spec: " + spec)));
  }

  std::vector<std::string> pop_all() {
    std::vector<std::string> names;
    while (const kube::Pod pod = queue_.pop()) names.push_back(pod.name());
    return names;
  }

  void park_all(const std::string& only_node = "") {
    for (const std::string& name : pop_all()) {
      queue_.park(name, "shape", {Obstacle::Devices}, only_node);
      queue_.release(name);
    }
  }

  sim::Loop loop_;
  PodQueue queue_{loop_.start("scheduler"), [] {}};
};

TEST_F(Queue, PopsByPriorityAndThenByAge) {
  add("old");
  add("new");
  add("urgent", "{priority: 5}");
  EXPECT_THAT(pop_all(), ElementsAre("urgent", "old", "new"));
}

TEST_F(Queue, WakesAParkedPodOnlyForItsOwnObstacleAndNode) {
  add("pod");
  park_all("n1");
  queue_.wake({Obstacle::HostPorts}, "");
  queue_.wake({Obstacle::Devices}, "n2");
  EXPECT_THAT(pop_all(), IsEmpty());
  queue_.wake({Obstacle::Devices}, "n1");
  EXPECT_THAT(pop_all(), ElementsAre("pod"));
}

TEST_F(Queue, RetriesAParkedPodAfterFiveMinutes) {
  add("pod");
  park_all();
  loop_.run_for(299s);
  EXPECT_THAT(pop_all(), IsEmpty());
  loop_.run_for(1s);
  EXPECT_THAT(pop_all(), ElementsAre("pod"));
}

TEST_F(Queue, WakesPodsOfOneShapeOnlyWhileTheyFindRoom) {
  for (int index = 0; index < 100; ++index) add(std::to_string(index));
  park_all();
  queue_.wake({Obstacle::Devices}, "");
  EXPECT_EQ(pop_all().size(), PodQueue::kWakeBatch);
  queue_.move_on("0");
  EXPECT_THAT(pop_all(), ElementsAre(std::to_string(PodQueue::kWakeBatch)));
}

TEST_F(Queue, KeepsAWakeUpThatCameWhileThePodWasInHand) {
  add("pod", "{resourceClaims: [{name: gpu, resourceClaimName: shared}]}");
  pop_all();
  queue_.wake_users_of({"default", "shared"});
  EXPECT_THAT(pop_all(), IsEmpty());
  queue_.release("pod");
  EXPECT_THAT(pop_all(), ElementsAre("pod"));
}

TEST_F(Queue, BacksOffFromOneToTenSecondsWhateverChanges) {
  add("pod");
  pop_all();
  for (const Duration delay : {1s, 2s, 4s, 8s, 10s, 10s}) {
    queue_.back_off("pod");
    queue_.release("pod");
    queue_.wake_pod("pod");
    loop_.run_for(delay - 1ms);
    EXPECT_THAT(pop_all(), IsEmpty());
    loop_.run_for(1ms);
    EXPECT_THAT(pop_all(), ElementsAre("pod"));
  }
}

}  // namespace
}  // namespace fauxlet::fakes::scheduler
