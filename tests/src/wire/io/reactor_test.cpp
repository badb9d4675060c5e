#include "src/wire/io/reactor.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <vector>

#include "fauxlet/core/waiting.hpp"
#include "src/wire/io/wall_executor.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

using testing::ElementsAre;

TEST(Reactor, RunsPostsInOrderAndOnlyInsideAPoll) {
  Reactor reactor;
  std::vector<int> order;
  reactor.post([&] {
    order.push_back(1);
    reactor.post([&] { order.push_back(3); });
  });
  reactor.post([&] { order.push_back(2); });
  EXPECT_THAT(order, ElementsAre());
  EXPECT_TRUE(reactor.poll(0s));
  EXPECT_THAT(order, ElementsAre(1, 2));
  EXPECT_TRUE(reactor.poll(kPatience));
  EXPECT_THAT(order, ElementsAre(1, 2, 3));
  EXPECT_FALSE(reactor.poll(1ms));
  EXPECT_FALSE(reactor.poll_until([] { return false; }, 1ms));
}

TEST(Reactor, ADroppedTimerNeverFiresEvenIfItIsDue) {
  Reactor reactor;
  int fired = 0;
  Handle second;
  const Handle first = reactor.after(0s, [&] { second.reset(); });
  second = reactor.after(1ms, [&] { fired += 10; });
  const Handle never = reactor.after(Duration::max(), [&] { fired += 100; });
  const Handle last = reactor.after(5ms, [&] { ++fired; });
  await(reactor, [&] { return fired > 0; });
  EXPECT_EQ(fired, 1);
}

TEST(Reactor, ReportsADescriptorForAsLongAsItIsReadable) {
  Reactor reactor;
  const Pipe pipe = must(make_pipe());
  ASSERT_EQ(::write(pipe.writer.get(), "abc", 3), 3);
  std::string read;
  const Handle wait = reactor.on_readable(pipe.reader.get(), [&] {
    char letter = 0;
    if (::read(pipe.reader.get(), &letter, 1) == 1) read += letter;
  });
  await(reactor, [&] { return read == "abc"; });
  EXPECT_FALSE(reactor.poll(1ms));
}

TEST(Reactor, HearsEachSignal) {
  Reactor reactor;
  int heard = 0;
  const Handle wait = reactor.on_signal(SIGUSR1, [&] { ++heard; });
  for (int sent = 1; sent <= 2; ++sent) {
    ASSERT_EQ(std::raise(SIGUSR1), 0);
    await(reactor, [&] { return heard >= sent; });
  }
  EXPECT_EQ(heard, 2);
}

TEST(Reactor, TakesMailFromAnotherThreadInOrder) {
  Reactor reactor;
  std::vector<int> letters;
  const std::jthread sender([&letters, mailbox = reactor.mailbox()] {
    for (int number = 0; number < 1000; ++number) mailbox.post([&letters, number] { letters.push_back(number); });
  });
  await(reactor, [&] { return letters.size() == 1000; });
  EXPECT_TRUE(std::ranges::is_sorted(letters));
}

TEST(Reactor, HandlesAndMailboxesMayOutliveIt) {
  const auto held = std::make_shared<int>();
  std::optional<Reactor> reactor(std::in_place);
  const Mailbox mailbox = reactor->mailbox();
  const Handle timer = reactor->after(1h, [held] {});
  mailbox.post([held] {});
  reactor.reset();
  mailbox.post([held] {});
  EXPECT_EQ(held.use_count(), 1);
}

Task<> note_after_a_sleep(Executor& executor, std::vector<std::string>& notes) {
  co_await sleep(executor, 1ms, Wait::Work);
  notes.emplace_back("slept");
}

Task<int> sleep_twice(Executor& executor, std::vector<std::string>& notes) {
  co_await note_after_a_sleep(executor, notes);
  executor.spawn(note_after_a_sleep(executor, notes));
  executor.post([&notes] { notes.emplace_back("after the end"); });
  co_return 7;
}

Task<> throw_in_a_task() {
  co_await std::suspend_never();
  throw std::runtime_error("broken");
}

TEST(WallExecutor, RunsNothingOnceItsMainTaskHasEnded) {
  Reactor reactor;
  WallExecutor executor(reactor, nullptr);
  std::vector<std::string> notes;
  EXPECT_EQ(executor.run_to_end(sleep_twice(executor, notes)), 7);
  const Timer late = executor.after(0s, Wait::Work, [&] { notes.emplace_back("late"); });
  reactor.poll(5ms);
  EXPECT_THAT(notes, ElementsAre("slept"));
}

TEST(WallExecutor, AnExceptionOfASpawnedTaskLeavesThroughThePoll) {
  Reactor reactor;
  WallExecutor executor(reactor, nullptr);
  std::vector<std::string> notes;
  executor.spawn(throw_in_a_task());
  EXPECT_THROW(executor.run_to_end(sleep_twice(executor, notes)), std::runtime_error);
  EXPECT_THAT(notes, ElementsAre());
}

TEST(WallExecutor, BusyTasksDoNotStarveTimers) {
  Reactor reactor;
  WallExecutor executor(reactor, nullptr);
  const Callback spin = [&] { executor.post(spin); };
  executor.post(spin);
  bool fired = false;
  const Timer timer = executor.after(1ms, Wait::Deadline, [&] { fired = true; });
  EXPECT_TRUE(timer.active());
  await(reactor, [&] { return fired; });
  EXPECT_FALSE(timer.active());
}

TEST(WallExecutor, CancelledTimersNeitherFireNorPileUp) {
  Reactor reactor;
  WallExecutor executor(reactor, nullptr);
  const auto fired = std::make_shared<int>();
  for (int count = 0; count < 1000; ++count) executor.after(0s, Wait::Retry, [fired] { ++*fired; }).cancel();
  EXPECT_LT(fired.use_count(), 100);
  const Timer kept = executor.after(1ms, Wait::Retry, [] {});
  await(reactor, [&] { return !kept.active(); });
  EXPECT_EQ(*fired, 0);
}

}  // namespace
}  // namespace fauxlet::wire
