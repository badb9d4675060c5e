#include "sim/executor/loop.hpp"

#include <gmock/gmock.h>

#include <set>

#include "fauxlet/core/waiting.hpp"

namespace fauxlet::sim {
namespace {

std::string order_of_turns(std::uint64_t seed) {
  Loop loop(seed);
  std::string order;
  for (const std::string letters : {"ab", "xy"}) {
    Executor& executor = loop.start(letters);
    for (const char letter : letters) executor.post([&order, letter] { order += letter; });
  }
  loop.run_for(0s);
  return order;
}

TEST(VirtualLoop, SeedsGiveEveryInterleavingThatKeepsEachComponentsOrder) {
  std::set<std::string> orders;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    EXPECT_EQ(order_of_turns(seed), order_of_turns(seed));
    orders.insert(order_of_turns(seed));
  }
  EXPECT_THAT(orders, testing::ElementsAre("abxy", "axby", "axyb", "xaby", "xayb", "xyab"));
}

TEST(VirtualLoop, ADroppedTimerNeitherFiresNorKeepsTheLoopBusy) {
  Loop loop;
  Timer timer = loop.start("a").after(1s, Wait::Work, [] { FAIL(); });
  EXPECT_TRUE(loop.busy_with(Wait::Work));
  EXPECT_FALSE(loop.busy_with(Wait::Transit));
  timer.cancel();
  EXPECT_FALSE(loop.busy_with(Wait::Periodic));
  EXPECT_FALSE(loop.step());
}

Task<> hold_until_reply(std::shared_ptr<int> state, Promise<int> reply) { *state = co_await reply.future(); }

TEST(VirtualLoop, ACrashDestroysFramesAndALateReplyIsHarmless) {
  Loop loop;
  VirtualExecutor& victim = loop.start("victim");
  const auto state = std::make_shared<int>(0);
  const Promise<int> reply(victim);
  victim.spawn(hold_until_reply(state, reply));
  victim.post([&] {
    victim.crash();
    EXPECT_EQ(state.use_count(), 2) << "frames last until the turn ends";
  });
  victim.post([] { FAIL(); });
  loop.run_for(1s);
  EXPECT_EQ(state.use_count(), 1);

  reply.set(5);
  EXPECT_FALSE(loop.step());
  EXPECT_EQ(*state, 0);
}

Task<> throw_later(Executor& executor) {
  co_await sleep(executor, 1s, Wait::Deadline);
  throw std::runtime_error("out of cheese");
}

TEST(VirtualLoop, AnExceptionCrashesItsComponentOrLeavesTheLoop) {
  Loop loop;
  std::string told;
  VirtualExecutor& watched = loop.start("watched", {.on_exception = [&](const std::string& what) { told = what; }});
  watched.spawn(throw_later(watched));
  loop.run_for(2s);
  EXPECT_EQ(told, "out of cheese");
  EXPECT_TRUE(watched.crashed());

  VirtualExecutor& unwatched = loop.start("unwatched");
  unwatched.spawn(throw_later(unwatched));
  EXPECT_THROW(loop.run_for(2s), std::runtime_error);
}

TEST(VirtualLoop, EachLifeHasItsOwnRandomStream) {
  Loop loop;
  const std::uint64_t first_life = loop.start("a").random().next();
  EXPECT_NE(loop.start("a").random().next(), first_life);
}

}  // namespace
}  // namespace fauxlet::sim
