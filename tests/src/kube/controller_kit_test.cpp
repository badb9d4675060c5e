#include <gmock/gmock.h>

#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/work_queue.hpp"
#include "sim/executor/loop.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::kube {
namespace {

using testing::ElementsAre;

Object pod_named(const std::string& name, const std::string& uid) {
  Object pod(kPods, {"default", name});
  pod.edit().set_at({"metadata", "uid"}, uid);
  return pod;
}

class ControllerKit : public testing::Test {
 protected:
  void expect_list(std::initializer_list<Json> items) {
    EXPECT_CALL(client, respond)
        .WillOnce(testing::Return(plugin::answer_with(Json::map({{"items", Json::list(items)}}))));
  }

  Task<Outcome> slow_pass(Key key) {
    passes.push_back(key.name + "@" + format_duration(loop.now() - sim::Loop::kEpoch));
    co_await sleep(executor, 1s, Wait::Work);
    if (failures-- > 0) co_return Error{"not yet"};
    co_return Outcome::done();
  }

  sim::Loop loop;
  sim::VirtualExecutor& executor = loop.start("controller");
  testing::StrictMock<plugin::MockClient> client;
  std::vector<std::string> passes;
  int failures = 0;
};

TEST_F(ControllerKit, AnInformerListsAgainAfterAnErrorAndTellsWhatItMissed) {
  expect_list({pod_named("gone", "1").json(), pod_named("same", "2").json(), pod_named("twin", "3").json()});
  Informer pods(executor, client, kPods, "", {});
  pods.add_index("uid", [](const Object& pod) { return std::vector{pod.uid()}; });
  loop.run(executor, pods.synced());
  std::vector<std::string> changes;
  pods.on_change(
      [&](const Object& before, const Object& after) { changes.push_back(before.uid() + ">" + after.uid()); });
  EXPECT_THAT(std::exchange(changes, {}), ElementsAre(">1", ">2", ">3"));

  const WatchHandler first_watch = client.notify;
  expect_list({pod_named("same", "2").json(), pod_named("twin", "4").json()});
  first_watch({WatchEvent::Type::Error, Object(ApiError{410, "Expired", "too old"}.to_status())});
  loop.run_for(1s);
  EXPECT_THAT(changes, ElementsAre("3>", ">4", "1>"));
  EXPECT_THAT(pods.indexed("uid", "3"), testing::IsEmpty());
  EXPECT_THAT(pods.indexed("uid", "4"), testing::SizeIs(1));
}

TEST_F(ControllerKit, DestroyingAQueueInMidPassCancelsThePassAndStopsFollowing) {
  expect_list({pod_named("a", "1").json()});
  Informer pods(executor, client, kPods, "", {});
  auto queue = std::make_unique<WorkQueue>(executor, WorkQueue::Options{},
                                           [this](Key key) { return slow_pass(std::move(key)); });
  queue->follow(pods);
  queue->start();
  loop.run_for(500ms);
  queue.reset();
  client.notify({WatchEvent::Type::Added, pod_named("b", "2")});
  loop.run_for(5s);
  EXPECT_THAT(passes, ElementsAre("a@0s"));
  EXPECT_EQ(failures, 0);
}

Task<Outcome> destroy_own_queue(Executor& executor, std::unique_ptr<WorkQueue>& queue, bool waits_first) {
  if (waits_first) co_await sleep(executor, 1s, Wait::Work);
  queue.reset();
  co_return Error{"this would be retried"};
}

TEST_F(ControllerKit, APassMayDestroyItsOwnQueue) {
  for (const bool waits_first : {false, true}) {
    std::unique_ptr<WorkQueue> queue;
    queue = std::make_unique<WorkQueue>(executor, WorkQueue::Options{},
                                        [&](const Key&) { return destroy_own_queue(executor, queue, waits_first); });
    queue->add({"", "a"});
    queue->start();
    loop.run_for(1s);
    EXPECT_EQ(queue, nullptr);
    EXPECT_EQ(loop.next_due(), std::nullopt);
  }
}

TEST_F(ControllerKit, AnInformerMayBeDroppedBeforeItLists) {
  std::make_unique<Informer>(executor, client, kPods, "", Selection()).reset();
  EXPECT_CALL(client, respond).Times(0);
  loop.run_for(1s);
}

TEST_F(ControllerKit, AKeyAddedDuringItsPassGetsOneMoreAfterIt) {
  WorkQueue queue(executor, {.name = "test", .workers = 4}, [this](Key key) { return slow_pass(std::move(key)); });
  queue.add({"", "a"});
  queue.add({"", "b"});
  queue.start();
  loop.run_for(500ms);
  queue.add({"", "a"});
  queue.add({"", "a"});
  loop.run_for(1min);
  EXPECT_THAT(passes, ElementsAre("a@0s", "b@0s", "a@1s"));
}

TEST_F(ControllerKit, FailuresBackOffUpToTheLongestDelay) {
  failures = 3;
  WorkQueue queue(executor, {.name = "test", .back_off = {2s, 5s}},
                  [this](Key key) { return slow_pass(std::move(key)); });
  queue.start();
  queue.add({"", "a"});
  loop.run_for(1min);
  EXPECT_THAT(passes, ElementsAre("a@0s", "a@3s", "a@8s", "a@14s"));
}

TEST_F(ControllerKit, ARepeatedEventRaisesItsCountUntilTheBurstIsSpent) {
  std::vector<Request> requests;
  EXPECT_CALL(client, respond).WillRepeatedly([&](const Request& request) {
    requests.push_back(request);
    return plugin::answer_with(Json());
  });
  EventRecorder events(executor, client, "kubelet", "n1");
  for (int i = 0; i < 40; ++i) events.warning(pod_named("a", "1"), "BackOff", "again");
  loop.run_for(1s);

  ASSERT_EQ(requests.size(), 25);
  EXPECT_EQ(requests.front().verb, Verb::Create);
  EXPECT_EQ(requests.back().key, requests.front().key);
  EXPECT_EQ(requests.back().body["count"].integer(), 25);
}

}  // namespace
}  // namespace fauxlet::kube
