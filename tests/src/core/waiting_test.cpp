#include "fauxlet/core/waiting.hpp"

#include <gmock/gmock.h>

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
