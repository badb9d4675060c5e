#include "sim/clock/virtual_pace.hpp"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <filesystem>
#include <thread>

#include "fauxlet/core/text.hpp"
#include "sim/executor/loop.hpp"
#include "src/wire/io/child.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::sim {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Lt;

class VirtualClock : public testing::Test {
 protected:
  static constexpr Time kStart{2'000'000'000s};

  void SetUp() override {
    auto programs = trace_programs(kStart);
    if (!programs) GTEST_SKIP() << programs.error().message;
    loop.follow(pace.emplace(reactor, *std::move(programs), kStart));
  }

  void start(std::vector<std::string> arguments) {
    wire::Environment environment = wire::current_environment();
    // The leak checker must trace its own process.
    environment["ASAN_OPTIONS"] = "detect_leaks=0";
    auto started = wire::Child::start(reactor, {.arguments = std::move(arguments),
                                                .environment = environment,
                                                .piped_input = true,
                                                .on_output = [this](std::string_view bytes) { output += bytes; },
                                                .on_exit = [this](wire::ChildExit how) { code = how.code; }});
    ASSERT_TRUE(started) << started.error().message;
    child = *std::move(started);
    pace->look_again();
  }

  /// Gives what the command printed, which must succeed within a virtual day.
  std::string finish() {
    const Time limit = loop.now() + 24h;
    while (!code && loop.step(limit)) {
    }
    EXPECT_EQ(std::exchange(code, std::nullopt), 0) << output;
    return std::exchange(output, "");
  }

  std::string run(std::vector<std::string> arguments) {
    start(std::move(arguments));
    return finish();
  }
  std::string bash(const std::string& script) { return run({"bash", "-c", script}); }
  Duration elapsed() const { return loop.now() - kStart; }

  wire::Reactor reactor;
  std::optional<VirtualPace> pace;
  Loop loop;
  std::unique_ptr<wire::Child> child;
  std::string output;
  std::optional<int> code;
};

/// This takes some tens of real milliseconds, and never sleeps.
const std::string kWork = "for ((i = 0; i < 30000; i++)); do :; done";

TEST_F(VirtualClock, AShellItsChildrenAndTheLoopShareOneTime) {
  const Timer timer = loop.start("fake").after(30min, Wait::Deadline, [this] { output += "fake\n"; });
  const wire::Handle limit = reactor.after(45min, [this] { output += "reactor\n"; });
  EXPECT_EQ(bash("date +%s; sleep 1799; echo $EPOCHSECONDS; sh -c 'sleep 1801; exec date +%s'"),
            "2000000000\n2000001799\nfake\nreactor\n2000003600\n");
  EXPECT_THAT(elapsed(), AllOf(Ge(1h), Lt(1h + 10ms)));
  EXPECT_THAT(pace->holds(), testing::IsEmpty());
}

TEST_F(VirtualClock, AShellsTimeOutsEndOnTime) {
  EXPECT_EQ(bash("timeout 100 sleep 101; echo $? $SECONDS; timeout 100 sleep 99; echo $? $SECONDS; "
                 "read -t 50; echo $? $SECONDS"),
            "124 100\n0 199\n142 249\n");
}

TEST_F(VirtualClock, WorkTakesNoTimeSoNeitherASleepNorADeadlineOvertakesIt) {
  EXPECT_EQ(bash("(sleep 0.001; echo slept) & timeout 0.002 bash -c '" + kWork + "'; echo worked $?; wait"),
            "worked 0\nslept\n");
}

TEST_F(VirtualClock, AStallOfTheFakesRunsOutNoDeadline) {
  start({"bash", "-c", "read -t 0.02 reply; echo $reply"});
  const Timer timer = loop.start("fake").after(10ms, Wait::Transit, [this] {
    std::this_thread::sleep_for(60ms);
    child->write("in time\n");
  });
  EXPECT_EQ(finish(), "in time\n");
}

TEST_F(VirtualClock, BytesInAnotherThreadOfOursAreWaitedFor) {
  const auto pipe = wire::make_pipe();
  std::jthread relay([&] {
    char byte = 0;
    std::ignore = ::read(pipe->reader.get(), &byte, 1);
    for (const auto end = std::chrono::steady_clock::now() + 50ms; std::chrono::steady_clock::now() < end;) {
    }
    reactor.mailbox().post([this] { child->write("relayed\n"); });
  });
  start({"bash", "-c", "read -t 2 reply; echo $reply"});
  const Timer timer =
      loop.start("fake").after(1s, Wait::Work, [&] { std::ignore = ::write(pipe->writer.get(), "!", 1); });
  EXPECT_EQ(finish(), "relayed\n");
}

TEST_F(VirtualClock, SignalsThatEndNoSleepChangeNoSleep) {
  EXPECT_EQ(bash("sleep 100 & p=$!; sleep 10; kill -WINCH $p; sleep 10; kill -STOP $p; sleep 10; kill -CONT $p; "
                 "wait $p; echo $SECONDS; sleep 5 & p=$!; sleep 1; kill -STOP $p; sleep 50; kill -CONT $p; "
                 "wait $p; echo $SECONDS"),
            "100\n151\n");
}

TEST_F(VirtualClock, IsAtRestOnlyOnceWorkAndTheShortSleepsAfterActivityAreOver) {
  pace->note_activity();
  start({"bash", "-c", kWork + "; echo worked; sleep 0.3; echo soon; sleep 5; echo later"});
  while (loop.busy_with(Wait::Transit)) loop.step();
  EXPECT_EQ(output, "worked\n");
  while (loop.busy_with(Wait::Work)) loop.step();
  EXPECT_EQ(output, "worked\nsoon\n");
  EXPECT_LT(elapsed(), 310ms);
}

TEST_F(VirtualClock, FollowsTheProcessorTimeOfAProgramThatSpinsOnIt) {
  bash("end=$((${EPOCHREALTIME/./} + 150000)); while ((${EPOCHREALTIME/./} < end)); do :; done");
  EXPECT_THAT(pace->holds(), testing::ElementsAre(testing::Key("bash worked without a pause")));
}

TEST_F(VirtualClock, KeepsToRealSpeedWhileAConnectionLeadsToAProgramThatIsNotOnIt) {
  auto ours = wire::listen_tcp("127.0.0.1", 0);
  bash(fmt::format("exec 3<>/dev/tcp/127.0.0.1/{}; sleep 1000", wire::local_port(ours->get())));
  EXPECT_THAT(pace->holds(), testing::IsEmpty());

  auto theirs = wire::listen_tcp("127.0.0.1", 0);
  const int port = wire::local_port(theirs->get());
  wire::Reactor plain;
  const auto stranger = wire::Child::start(plain, {.arguments = {"sleep", "600"}, .descriptors = {{3, theirs->get()}}});
  theirs->close();
  const auto began = std::chrono::steady_clock::now();
  bash(fmt::format("exec 3<>/dev/tcp/127.0.0.1/{}; sleep 0.1; exec 3<&-; sleep 1000", port));
  EXPECT_GE(std::chrono::steady_clock::now() - began, 100ms);
  ASSERT_THAT(pace->holds(),
              testing::ElementsAre(testing::Key(fmt::format("bash was connected to 127.0.0.1:{}", port))));
  EXPECT_LT(pace->holds().begin()->second.second, 200ms);
}

TEST_F(VirtualClock, WaitsForFuseAndThenKeepsToRealSpeed) {
  const auto began = std::chrono::steady_clock::now();
  const std::string said =
      bash("timeout --foreground -s KILL 0.1 unshare -Urm python3 tests/sim/clock/silent_fuse.py; echo $?");
  if (said == "77\n" || said.starts_with("unshare:")) GTEST_SKIP() << "FUSE cannot be mounted here: " << said;
  ASSERT_EQ(said, "137\n");
  EXPECT_GE(std::chrono::steady_clock::now() - began, 10s);
  EXPECT_THAT(pace->holds(), testing::Contains(testing::Key("python3 waited for a FUSE file system")));
}

TEST_F(VirtualClock, OurConnectionsLeaveNoBytesToTheKernelsTimers) {
  auto listener = wire::listen_tcp("127.0.0.1", 0);
  const int port = wire::local_port(listener->get());
  wire::Descriptor accepted;
  const wire::Handle accepting = wire::accept_connections(
      reactor, *std::move(listener), [&](wire::Descriptor socket) { accepted = std::move(socket); });
  bash(fmt::format("exec 3<>/dev/tcp/127.0.0.1/{}", port));
  std::array<char, 16> control{};
  int segment = 0;
  socklen_t size = control.size();
  ASSERT_EQ(::getsockopt(accepted.get(), IPPROTO_TCP, TCP_CONGESTION, control.data(), &size), 0);
  size = sizeof segment;
  ASSERT_EQ(::getsockopt(accepted.get(), IPPROTO_TCP, TCP_MAXSEG, &segment, &size), 0);
  EXPECT_STREQ(control.data(), "reno");
  EXPECT_LE(segment, 16'000);
}

TEST_F(VirtualClock, WakesAProgramLessOftenOnlyOnceItHasLongTickedToNoEffect) {
  const auto ticks = [this](const std::string& period, const std::string& seconds) {
    return parse_integer(
        trim(bash("while ((SECONDS < " + seconds + ")); do read -t " + period + "; ((++n)); done; echo $n")));
  };
  EXPECT_EQ(ticks("0.5", "50"), 100);
  EXPECT_EQ(ticks("2", "1000"), 500);
  EXPECT_THAT(ticks("0.1", "600"), testing::Optional(AllOf(Ge(800), Lt(1100))));
}

TEST_F(VirtualClock, AProbeThatWakesATickingProgramDoesNotMakeItTickFastAgain) {
  start({"bash", "-c", "while ((SECONDS < 600)); do read -t 0.1; ((++n)); done; echo $n"});
  std::vector<Timer> probes;
  Executor& executor = loop.start("prober");
  for (Duration due = 95s + 900ms; due < 600s; due += 10s + 300ms)
    probes.push_back(executor.after(due, Wait::Periodic, [this] { child->write("probe\n"); }));
  EXPECT_THAT(parse_integer(trim(finish())), testing::Optional(Lt(1200)));
}

TEST_F(VirtualClock, NeverJumpsWhileOneProcessWakesAnother) {
  EXPECT_EQ(bash("for ((i = 0; i < 1000; ++i)); do /bin/true; done; echo $SECONDS"), "0\n");
}

TEST_F(VirtualClock, ServesPython) {
  if (!wire::find_executable("python3", wire::current_environment()["PATH"])) GTEST_SKIP() << "there is no python3";
  EXPECT_EQ(run({"python3", "tests/sim/clock/timers.py"}), "");
  EXPECT_GT(elapsed(), 10min);
}

TEST_F(VirtualClock, ServesEveryWaitAndTimerOfTheCLibrary) {
  EXPECT_THAT(run({std::filesystem::read_symlink("/proc/self/exe"), "--gtest_also_run_disabled_tests",
                   "--gtest_filter=DISABLED_OnTheVirtualClock.*"}),
              testing::HasSubstr("[  PASSED  ] 7 tests"));
}

}  // namespace
}  // namespace fauxlet::sim
