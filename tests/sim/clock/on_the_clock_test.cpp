// These tests would take hours in real time. VirtualClock.ServesEveryWaitAndTimerOfTheCLibrary runs them as a program.

#include <gmock/gmock.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <future>
#include <thread>

#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::sim {
namespace {

constexpr timespec kHundredSeconds{100, 0};

void expect_length(const char* what, Duration length, const std::function<void()>& wait) {
  const auto steady = std::chrono::steady_clock::now();
  const auto system = std::chrono::system_clock::now();
  wait();
  for (const Duration took : {std::chrono::steady_clock::now() - steady, std::chrono::system_clock::now() - system}) {
    EXPECT_GE(took, length) << what;
    EXPECT_LT(took, length + 5ms) << what;
  }
}

void catch_signal(int number) {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) {};
  sigaction(number, &action, nullptr);
}

TEST(DISABLED_OnTheVirtualClock, NoWaitEndsEarlyOrLate) {
  const auto pipe = wire::make_pipe();
  const int quiet = pipe->reader.get();
  expect_length("sleep_for", 100s, [] { std::this_thread::sleep_for(100s); });
  expect_length("an absolute sleep", 100s, [] {
    timespec end{};
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_sec += 100;
    EXPECT_EQ(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, nullptr), 0);
  });
  expect_length("condition variables", 200s, [] {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable never;
    EXPECT_FALSE(never.wait_for(lock, 100s, [] { return false; }));
    EXPECT_FALSE(never.wait_until(lock, std::chrono::system_clock::now() + 100s, [] { return false; }));
  });
  expect_length("poll and ppoll", 200s, [&] {
    pollfd asked{quiet, POLLIN, POLLIN};
    EXPECT_EQ(poll(&asked, 1, 100'000), 0);
    EXPECT_EQ(asked.revents, 0);
    EXPECT_EQ(ppoll(&asked, 1, &kHundredSeconds, nullptr), 0);
  });
  expect_length("select", 100s, [&] {
    fd_set asked{};
    FD_SET(quiet, &asked);
    timeval left{100, 0};
    EXPECT_EQ(select(FD_SETSIZE, &asked, nullptr, nullptr, &left), 0);
    EXPECT_FALSE(FD_ISSET(quiet, &asked));
    EXPECT_EQ(left.tv_sec, 0);
  });
  expect_length("epoll", 100s, [] {
    epoll_event event{};
    EXPECT_EQ(epoll_wait(wire::Descriptor(epoll_create1(0)).get(), &event, 1, 100'000), 0);
  });
  expect_length("sigtimedwait", 100s, [] {
    const sigset_t none{};
    EXPECT_EQ(sigtimedwait(&none, nullptr, &kHundredSeconds), -1);
    EXPECT_EQ(errno, EAGAIN);
  });
}

TEST(DISABLED_OnTheVirtualClock, ABriefWaitEndsWhileAnotherThreadSpinsForIt) {
  std::atomic<bool> over = false;
  const std::jthread spinner([&over] {
    while (!over) {
    }
  });
  const auto began = std::chrono::steady_clock::now();
  std::promise<void> never;
  EXPECT_EQ(never.get_future().wait_for(50us), std::future_status::timeout);
  over = true;
  EXPECT_THAT(std::chrono::steady_clock::now() - began, testing::AllOf(testing::Ge(50us), testing::Lt(100us)));
}

TEST(DISABLED_OnTheVirtualClock, NoTimerFiresEarlyOrLate) {
  catch_signal(SIGALRM);
  expect_length("alarm", 100s, [] {
    alarm(500);
    EXPECT_EQ(alarm(100), 500U);
    pause();
  });
  expect_length("a POSIX timer", 100s, [] {
    timer_t timer{};
    const itimerspec once{{}, kHundredSeconds};
    timer_create(CLOCK_REALTIME, nullptr, &timer);
    timer_settime(timer, 0, &once, nullptr);
    pause();
    timer_delete(timer);
  });
  expect_length("a timer descriptor", 400s, [] {
    const wire::Descriptor timer(timerfd_create(CLOCK_MONOTONIC, 0));
    const itimerspec repeating{kHundredSeconds, kHundredSeconds};
    timerfd_settime(timer.get(), 0, &repeating, nullptr);
    std::this_thread::sleep_for(350s);
    for (const std::uint64_t expected : {3U, 1U}) {
      std::uint64_t times = 0;
      EXPECT_EQ(read(timer.get(), &times, sizeof times), 8);
      EXPECT_EQ(times, expected);
    }
  });
  expect_length("Asio", 100s, [] {
    wire::Reactor reactor;
    bool fired = false;
    const wire::Handle timer = reactor.after(100s, [&] { fired = true; });
    EXPECT_TRUE(reactor.poll_until([&] { return fired; }, 1h));
  });
}

TEST(DISABLED_OnTheVirtualClock, ASignalEndsASleepAndTellsWhatIsLeft) {
  catch_signal(SIGALRM);
  expect_length("an interrupted sleep", 30s, [] {
    alarm(30);
    timespec left{};
    EXPECT_EQ(nanosleep(&kHundredSeconds, &left), -1);
    EXPECT_EQ(errno, EINTR);
    EXPECT_EQ(left.tv_sec, 69);
  });
}

TEST(DISABLED_OnTheVirtualClock, EveryWayToReadTheTimeAgrees) {
  std::this_thread::sleep_for(1h);
  timespec now{};
  timespec by_call{};
  timeval of_day{};
  clock_gettime(CLOCK_REALTIME, &now);
  syscall(SYS_clock_gettime, CLOCK_REALTIME, &by_call);
  gettimeofday(&of_day, nullptr);
  EXPECT_GE(now.tv_sec, 2'000'003'600);
  EXPECT_THAT((std::array{by_call.tv_sec, of_day.tv_sec, time(nullptr)}), testing::Each(now.tv_sec));
  const auto first = std::chrono::steady_clock::now();
  EXPECT_LT(first, std::chrono::steady_clock::now());
}

TEST(DISABLED_OnTheVirtualClock, ASlowReplyComesBeforeItsDeadline) {
  auto reply = std::async(std::launch::async, [] {
    std::this_thread::sleep_for(5ms);
    for (const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 20; std::clock() < end;) {
    }
  });
  EXPECT_EQ(reply.wait_for(10ms), std::future_status::ready);
}

TEST(DISABLED_OnTheVirtualClock, AThreadWhoseWaitsEndAtOnceIsNeverTakenForAsleep) {
  auto work = std::async(std::launch::async, [] {
    std::uint32_t changed = 1;
    for (unsigned round = 0; round < 3000; ++round) {
      syscall(SYS_futex, &changed, FUTEX_WAIT_PRIVATE, 0, &kHundredSeconds);
      // Work of many lengths brings the next wait to every phase of the tracer's look.
      for (std::atomic<unsigned> left = round * round % 30'000; left > 0;) --left;
    }
  });
  EXPECT_EQ(work.wait_for(100s), std::future_status::ready);
}

}  // namespace
}  // namespace fauxlet::sim
