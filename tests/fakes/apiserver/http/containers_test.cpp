#include <memory>
#include <string>
#include <utility>

#include "tests/fakes/apiserver/http/front_test.hpp"

namespace fauxlet::fakes::apiserver::http {
namespace {

class KeptInput final : public ExecSession {
 public:
  explicit KeptInput(std::string& input) : input_(input) {}
  std::size_t write_input(std::string_view bytes) override { return input_.append(bytes).size(); }
  void resize(int columns, int rows) override {
    input_ += "<" + std::to_string(columns) + "x" + std::to_string(rows) + ">";
  }
  void hold_output(bool /*held*/) override {}
  void close_input() override { input_ += "<end>"; }

 private:
  std::string& input_;
};

class ContainerTest : public FrontTest {
 protected:
  ContainerTest() {
    run_pod("a");
    site.front.set_nodes(
        {.logs = [this](const ContainerAddress& container, bool follow, LogReader given) -> Result<Subscription> {
           reader = std::move(given);
           reader.on_line(sim::Loop::kEpoch - 1h, container.id);
           reader.on_line(sim::Loop::kEpoch, "recent");
           return follow ? Subscription::open() : Subscription();
         },
         .exec = [this](const ContainerAddress&, ExecRequest given) -> Result<std::unique_ptr<ExecSession>> {
           command = std::move(given);
           return std::make_unique<KeptInput>(input);
         }});
  }

  std::string log(const std::string& query) { return get("pods/a/log?" + query).response.body; }

  LogReader reader;
  ExecRequest command;
  std::string input;
};

TEST_F(ContainerTest, OptionsChooseTheRunAndItsLines) {
  EXPECT_EQ(log(""), "second\nrecent\n");
  EXPECT_EQ(log("previous=true&limitBytes=8"), "first\nre");
  EXPECT_EQ(log("tailLines=0"), "");
  EXPECT_EQ(log("sinceSeconds=60"), "recent\n");
  EXPECT_EQ(log("tailLines=1&timestamps=true"), "2026-01-01T00:00:00.000000000Z recent\n");
  write("PATCH", "pods/a/status",
        "status: {containerStatuses: [{name: c, state: {waiting: {reason: ContainerCreating}}}]}");
  EXPECT_THAT(log(""), testing::HasSubstr("is waiting to start: ContainerCreating"));
}

TEST_F(ContainerTest, AFollowedLogEndsWithItsContainer) {
  const KeptExchange& following = get("pods/a/log?follow=true&tailLines=1");
  reader.on_line(sim::Loop::kEpoch, "later");
  EXPECT_EQ(following.response.body, "recent\nlater\n");
  EXPECT_TRUE(following.open());
  reader.on_end();
  EXPECT_FALSE(following.open());
}

TEST_F(ContainerTest, ACommandsStreamsAndExitCodeGoOverNumberedChannels) {
  const std::string path = "pods/a/exec?command=cat&command=-&stdin=true&stderr=true";
  EXPECT_EQ(get(path, {{"Upgrade", "SPDY/3.1"}}).response.status, 501);
  KeptExchange& socket = get(path, {{"Upgrade", "websocket"}, {"Sec-WebSocket-Protocol", "v5.channel.k8s.io"}});
  EXPECT_THAT(command.command, testing::ElementsAre("cat", "-"));
  socket.websocket.on_message(std::string("\0hi", 3));
  socket.websocket.on_message("\4{\"Width\":80,\"Height\":24}\n");
  socket.websocket.on_message(std::string("\xff\0", 2));
  EXPECT_EQ(input, "hi<80x24><end>");

  command.on_output("not asked for");
  command.on_error_output("oh");
  command.on_exit(7);
  EXPECT_THAT(socket.pieces,
              testing::ElementsAre("\2", "\2oh", testing::ContainsRegex("^\3.*\"7\",\"reason\":\"ExitCode\"")));
  EXPECT_FALSE(socket.open());
  socket.leave();
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver::http
