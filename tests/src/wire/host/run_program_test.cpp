#include "src/wire/host/run_program.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "fauxlet/kube/client.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

int run_alone(Program program) { return run_program({.program = std::move(program), .uses_api = false}); }

Task<int> stop_when_told(Process& process, int signal) {
  EXPECT_EQ(std::raise(signal), 0);
  co_await process.stopping.wait();
  co_await sleep(process.executor, 1ms, Wait::Work);
  co_return 0;
}

Task<int> ignore_interrupts(Process& process) {
  co_await stop_when_told(process, SIGINT);
  EXPECT_EQ(std::raise(SIGINT), 0);
  co_await sleep(process.executor, kPatience, Wait::Deadline);
  co_return 0;
}

Task<int> run_commands(Process& process) {
  const std::vector<std::string> failing = {"sh", "-c", "echo out; echo err >&2; exit 4"};
  const CommandResult failed = co_await process.commands.run(failing);
  EXPECT_EQ(failed.output + failed.errors, "out\nerr\n");
  const std::vector<std::string> missing = {"fauxlet-no-such"};
  const CommandResult unknown = co_await process.commands.run(missing);
  EXPECT_EQ(unknown.exit_code, 127);
  co_return failed.exit_code;
}

Task<int> reach_for_what_is_not_there(Process& process) {
  const auto discovered = co_await process.api.discover();
  EXPECT_EQ(outcome(discovered), "this program was started without an API server");
  const Promise<kube::WatchEvent::Type> event(process.executor);
  const Subscription watch = process.api.watch({}, [event](const kube::WatchEvent& got) { event.set(got.type); });
  const kube::WatchEvent::Type type = co_await event.future();
  EXPECT_EQ(type, kube::WatchEvent::Type::Error);
  throw std::runtime_error(outcome(process.links.serve("/none", {})));
}

TEST(RunProgram, LetsAProgramFinishAfterSigtermAndEndsItAtTheSecondSigint) {
  EXPECT_EQ(run_alone([](Process& process) { return stop_when_told(process, SIGTERM); }), 0);
  EXPECT_EQ(run_alone(ignore_interrupts), 130);
}

TEST(RunProgram, RunsRealCommands) { EXPECT_EQ(run_alone(run_commands), 4); }

TEST(RunProgram, RefusesTheSeamsThatItWasNotGivenAndReportsACrash) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(run_alone(reach_for_what_is_not_there), 1);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::EndsWith("Z crashed: this program was started without plugin links\n"));
}

TEST(RunProgram, TakesOptionsInBothSpellings) {
  std::vector<std::string> args = {"--a", "1", "--ab=2", "--a=3", "--b", "--c"};
  EXPECT_EQ(must(take_option(args, "--a", "")), "3");
  EXPECT_EQ(must(take_option(args, "--a", "fallback")), "fallback");
  EXPECT_EQ(outcome(take_option(args, "--b", "")), "--b needs a value");
  EXPECT_THAT(args, testing::ElementsAre("--ab=2", "--b", "--c"));
}

}  // namespace
}  // namespace fauxlet::wire
