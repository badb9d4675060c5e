#include "fauxlet/core/waiting.hpp"

#include <gmock/gmock.h>

#include "fauxlet/core/task_scope.hpp"
#include "sim/executor/loop.hpp"

namespace fauxlet {
namespace {

class Waiting : public testing::Test {
 protected:
  sim::Loop loop;
  sim::VirtualExecutor& executor = loop.start("test");
};

Task<int> one() { co_return 1; }

Task<int> sum_of_many() {
  int sum = 0;
  for (int i = 0; i < 200'000; ++i) sum += co_await one();
  co_return sum;
}

TEST_F(Waiting, TasksThatFinishAtOnceDoNotGrowTheStack) { EXPECT_EQ(loop.run(executor, sum_of_many()), 200'000); }

Task<> count_when_signalled(Signal& signal, int& woken) {
  co_await signal.wait();
  ++woken;
}

TEST_F(Waiting, ASignalWakesEveryWaiter) {
  Signal signal(executor);
  int woken = 0;
  executor.spawn(count_when_signalled(signal, woken));
  executor.spawn(count_when_signalled(signal, woken));
  loop.run_for(1s);
  signal.notify();
  loop.run_for(1s);
  EXPECT_EQ(woken, 2);
}

TEST_F(Waiting, AScopeCancelsWhatWaitsWhatIsAboutToWakeAndWhatHasNotStarted) {
  Signal signal(executor);
  int woken = 0;
  {
    TaskScope scope(executor);
    std::vector<Task<>> tasks;
    tasks.push_back(count_when_signalled(signal, woken));
    scope.spawn(run_all(executor, std::move(tasks)));
    loop.run_for(1s);
    signal.notify();
    scope.spawn(count_when_signalled(signal, woken));
  }
  loop.run_for(1s);
  EXPECT_EQ(woken, 0);
}

Task<> break_a_contract(int devices) {
  FAUXLET_CHECK(devices > 0, "a pool has devices");
  co_return;
}

TEST_F(Waiting, ABrokenContractInAScopeCrashesTheComponentAndSaysWhatBroke) {
  TaskScope scope(executor);
  scope.spawn(break_a_contract(0));
  EXPECT_THAT([&] { loop.run_for(1s); }, testing::ThrowsMessage<std::logic_error>(
                                             testing::HasSubstr("a pool has devices (devices > 0 is false)")));
  EXPECT_TRUE(executor.crashed());
}

TEST_F(Waiting, RunAllTakesAsLongAsTheSlowest) {
  std::vector<Task<>> tasks;
  for (const Duration length : {3s, 1s, 2s}) tasks.push_back(sleep(executor, length, Wait::Deadline));
  loop.run(executor, run_all(executor, std::move(tasks)));
  EXPECT_EQ(loop.now() - sim::Loop::kEpoch, 3s);
}

TEST_F(Waiting, ASignalCountsEarlierNotificationsAsOne) {
  Signal signal(executor);
  signal.notify();
  signal.notify();
  EXPECT_TRUE(loop.run(executor, signal.wait_for(1s, Wait::Deadline)));
  EXPECT_FALSE(loop.run(executor, signal.wait_for(1s, Wait::Deadline)));
}

TEST_F(Waiting, ALatchStaysOpen) {
  Latch latch(executor);
  const Timer opening = executor.after(5s, Wait::Deadline, [&] { latch.open(); });
  EXPECT_FALSE(loop.run(executor, latch.wait_for(1s, Wait::Deadline)));
  EXPECT_TRUE(loop.run(executor, latch.wait_for(1min, Wait::Deadline)));
  EXPECT_TRUE(loop.run(executor, latch.wait_for(0s, Wait::Deadline)));
  EXPECT_EQ(loop.now() - sim::Loop::kEpoch, 5s);
}

}  // namespace
}  // namespace fauxlet
