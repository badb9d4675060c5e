#include "src/wire/http/websocket.hpp"

#include "tests/src/wire/http/served.hpp"

namespace fauxlet::wire::http {
namespace {

using websocket::Opcode;

std::string client_frame(Opcode opcode, std::string payload, bool last = true) {
  std::string head = websocket::encode(opcode, payload);
  head.resize(head.size() - payload.size());
  if (!last) head[0] = static_cast<char>(opcode);
  head[1] = static_cast<char>(head[1] | '\x80');
  const std::string mask = "mask";
  for (std::size_t at = 0; at < payload.size(); ++at) payload[at] = static_cast<char>(payload[at] ^ mask[at % 4]);
  return head + mask + payload;
}

struct WebSockets : Served {
  WebSockets() {
    // The key and its proof are the example of RFC 6455.
    client.stream.write(
        "GET /exec HTTP/1.1\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Protocol: v5, v4\r\n\r\n");
    exchange = next_exchange();
    exchange->on_closed([this] { closed = true; });
    exchange->accept_websocket(exchange->request().headers.items("Sec-WebSocket-Protocol").at(1),
                               {[this](std::string_view message) { messages.emplace_back(message); }});
    client.hear("\r\n\r\n");
    head = std::exchange(client.heard, "");
  }

  Peer client{reactor, serve()};
  std::shared_ptr<Exchange> exchange;
  std::string head;
  std::vector<std::string> messages;
  bool closed = false;
};

TEST_F(WebSockets, CarryMessagesOfEveryLengthBothWays) {
  EXPECT_THAT(head, testing::HasSubstr("Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\nSec-WebSocket-Protocol: v4\r\n"));
  const std::vector<std::string> sent = {"", std::string(125, 'a'), std::string(126, 'b'), std::string(65536, 'c')};
  for (const std::string& message : sent) client.stream.write(client_frame(Opcode::Binary, message));
  await(reactor, [&] { return messages.size() == sent.size(); });
  EXPECT_TRUE(messages == sent);

  exchange->write("hi");
  exchange->write(std::string(257, 'x'));
  exchange->end();
  EXPECT_EQ(client.hear_all(), "\x82\x02hi\x82\x7e\x01\x01" + std::string(257, 'x') + "\x88\x02\x03\xe8");
  EXPECT_FALSE(closed);
}

TEST_F(WebSockets, JoinFragmentsAroundAPingAndAnswerAClose) {
  client.stream.write(client_frame(Opcode::Text, "one ", false) + client_frame(Opcode::Ping, "p") +
                      client_frame(Opcode::Continuation, "two") + client_frame(Opcode::Close, ""));
  EXPECT_EQ(client.hear_all(), "\x8a\x01p\x88\x02\x03\xe8");
  EXPECT_THAT(messages, testing::ElementsAre("one two"));
  EXPECT_TRUE(closed);
}

TEST_F(WebSockets, AreClosedForAFrameWithoutAMask) {
  client.stream.write(websocket::encode(Opcode::Binary, "bare"));
  EXPECT_EQ(client.hear_all(), "\x88\x02\x03\xea");
}

TEST(WebSocketReader, RefusesWhatIsTooLargeOrOutOfOrder) {
  const auto verdict = [](std::string bytes) { return outcome(websocket::Reader(5).next(bytes)); };
  EXPECT_EQ(verdict(client_frame(Opcode::Text, "abc", false) + client_frame(Opcode::Continuation, "def")),
            "a message is too large");
  EXPECT_EQ(verdict(client_frame(Opcode::Continuation, "a")), "a frame is of an unknown kind, or out of order");
}

TEST_F(Served, AWebSocketIsNotForcedOnAPlainRequest) {
  Peer client(reactor, serve());
  client.stream.write("GET /exec HTTP/1.1\r\n\r\n");
  next_exchange()->accept_websocket("", {});
  EXPECT_THAT(client.hear("WebSocket"), testing::StartsWith("HTTP/1.1 400"));
}

}  // namespace
}  // namespace fauxlet::wire::http
