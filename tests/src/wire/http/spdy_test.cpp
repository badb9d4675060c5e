#include "src/wire/http/spdy.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::wire::http::spdy {
namespace {

using namespace std::string_literals;

/// Opens stream 1 with the header "streamtype: stdin", compressed with the protocol's dictionary.
const std::string kOpening = *decode_base64("gAMAAQAAACkAAAABAAAAAAAAeLvjxqfCAqYjRnA6KylKTcyFFiWsxSXAPAEAAAD//w==");

struct HeardSession {
  std::string sent;
  std::vector<std::string> heard;
  Session session{
      {[this](std::string_view bytes) { sent += bytes; },
       [this](StreamId /*stream*/, const Headers& headers) { heard.emplace_back(headers.get("streamType")); },
       [this](StreamId /*stream*/, std::string_view bytes) { heard.emplace_back(bytes); },
       [this](StreamId /*stream*/, bool reset) { heard.emplace_back(reset ? "reset" : "end"); }}};
};

TEST(Spdy, TakesFramesHoweverTheyAreCut) {
  const std::string ping = "\x80\3\0\6\0\0\0\4\0\0\0\1"s;
  const std::string bytes = kOpening + "\0\0\0\1\1\0\0\2hi"s + "\x80\3\0\3\0\0\0\x08\0\0\0\1\0\0\0\5"s + ping;
  HeardSession server;
  for (const char& byte : bytes) ASSERT_TRUE(server.session.receive({&byte, 1}));
  EXPECT_THAT(server.heard, testing::ElementsAre("stdin", "hi", "end", "reset"));
  EXPECT_TRUE(server.sent.starts_with("\x80\3\0\2"s) && server.sent.ends_with(ping));

  server.sent.clear();
  server.session.write(1, "yes");
  server.session.finish(1);
  EXPECT_EQ(server.sent, "\0\0\0\1\0\0\0\3yes\0\0\0\1\1\0\0\0"s);
}

TEST(Spdy, RefusesOrSurvivesDamage) {
  EXPECT_FALSE(HeardSession().session.receive("\x80\2\0\1\0\0\0\0"s));
  EXPECT_FALSE(HeardSession().session.receive("\x80\3\0\1\0\0\0\0"s));
  for (std::size_t index = 0; index < kOpening.size(); ++index) {
    std::string damaged = kOpening;
    damaged[index] = static_cast<char>(~damaged[index]);
    HeardSession server;
    const Result<> taken = server.session.receive(damaged);
    EXPECT_TRUE(taken || server.heard.empty()) << index;
  }
}

}  // namespace
}  // namespace fauxlet::wire::http::spdy
