#include "src/wire/io/child.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

struct Children : testing::Test {
  ChildOptions shell(const std::string& script) {
    return {.arguments = {"sh", "-c", script},
            .on_output = [this](std::string_view bytes) { output += bytes; },
            .on_exit = [this](ChildExit how) { exit = how; }};
  }
  ChildExit await_exit() {
    await(reactor, [&] { return exit.has_value(); });
    return exit.value();
  }

  Reactor reactor;
  std::string output;
  std::optional<ChildExit> exit;
};

TEST_F(Children, AllTheirOutputComesBeforeTheirExit) {
  const auto child = must(Child::start(reactor, shell("echo one; echo two >&2; head -c 300000 /dev/zero; exit 3")));
  EXPECT_EQ(await_exit().code, 3);
  EXPECT_THAT(output, testing::StartsWith("one\ntwo\n"));
  EXPECT_EQ(output.size(), 300008U);
  EXPECT_FALSE(child->running());
}

TEST_F(Children, GetTheirInputEnvironmentAndFolder) {
  std::string errors;
  ChildOptions options = shell("/bin/cat; echo \"$GREETING ${HOME:-homeless} $PWD\" >&2");
  options.environment = Environment{{"GREETING", "hello"}};
  options.directory = "/";
  options.piped_input = true;
  options.on_errors = [&](std::string_view bytes) { errors += bytes; };
  const auto child = must(Child::start(reactor, std::move(options)));
  child->write("typed");
  child->end_input();
  EXPECT_EQ(await_exit().code, 0);
  EXPECT_EQ(output, "typed");
  EXPECT_EQ(errors, "hello homeless /\n");
}

TEST_F(Children, HaveEverySignalAtItsDefault) {
  const auto child = must(Child::start(reactor, shell("exec sleep 600")));
  child->signal(SIGPIPE);
  EXPECT_EQ(await_exit().signal, SIGPIPE);
  EXPECT_EQ(await_exit().code, 128 + SIGPIPE);
}

TEST_F(Children, TakeWhatTheyStartedWithThem) {
  for (const std::string ending : {"exit", "wait"}) {
    Pipe pipe = must(make_pipe());
    ChildOptions options = shell("sleep 600 & echo started >&5; " + ending);
    options.descriptors = {{5, pipe.writer.get()}};
    auto child = must(Child::start(reactor, std::move(options)));
    pipe.writer.close();
    Peer reader(reactor, std::move(pipe.reader));
    reader.hear("started");
    if (ending == "wait") child.reset();
    // The pipe ends only when the last process that holds it has.
    EXPECT_EQ(reader.hear_all(), "started\n");
  }
}

TEST_F(Children, SayWhyTheyCouldNotStart) {
  const ScratchFolder folder;
  const std::string plain = folder.write("plain", "text");
  const auto start = [&](ChildOptions options) { return outcome(Child::start(reactor, std::move(options))); };
  EXPECT_EQ(start({}), "exec: no command");
  EXPECT_EQ(start({.arguments = {"fauxlet-no-such"}}), "exec: \"fauxlet-no-such\": executable file not found in $PATH");
  EXPECT_EQ(start({.arguments = {plain}}), "exec: \"" + plain + "\": permission denied");
  EXPECT_EQ(start({.arguments = {"true"}, .directory = plain}), "chdir " + plain + ": not a directory");
}

}  // namespace
}  // namespace fauxlet::wire
