#include "src/wire/http/server.hpp"

#include "fauxlet/core/random.hpp"
#include "tests/src/wire/http/served.hpp"

namespace fauxlet::wire::http {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view kGet = "GET /x HTTP/1.1\r\n\r\n";

std::string posted(const std::string& body) {
  return "POST /echo HTTP/1.1\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

TEST_F(Served, AnswersPipelinedRequestsInOrderHoweverTheyAreCut) {
  const int port = serve();
  const std::string requests =
      posted("one") + "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nt\r\n2\r\nwo\r\n0\r\n\r\n" +
      posted("three");
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Peer client(reactor, port);
    Random random(seed);
    for (std::size_t at = 0, length = 0; at < requests.size(); at += length) {
      length = 1 + random.below(1 + (seed * seed));
      client.stream.write(requests.substr(at, length));
      reactor.poll(0s);
      reactor.poll(0s);
    }
    client.stream.end();
    EXPECT_THAT(client.hear_all(), testing::MatchesRegex("HTTP/1.1 200.*\r\noneHTTP.*\r\ntwoHTTP.*\r\nthree")) << seed;
  }
}

TEST_F(Served, SendsNoBodyForHeadAndNoChunksToAnOldClient) {
  const int port = serve();
  Peer head(reactor, port);
  head.stream.write("HEAD /x HTTP/1.1\r\nConnection: close\r\n\r\n");
  next_exchange()->respond({200, {}, "body"});
  EXPECT_THAT(head.hear_all(), AllOf(HasSubstr("Content-Length: 4"), EndsWith("\r\n\r\n")));

  Peer old(reactor, port);
  old.stream.write("GET /x HTTP/1.0\r\n\r\n");
  auto exchange = next_exchange();
  exchange->begin(200, {});
  exchange->write("plain");
  exchange.reset();
  EXPECT_THAT(old.hear_all(), EndsWith("\r\n\r\nplain"));
}

TEST_F(Served, InvitesABodyThatIsHeldBack) {
  Peer client(reactor, serve());
  client.stream.write("POST /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n");
  EXPECT_THAT(client.hear("\r\n\r\n"), StartsWith("HTTP/1.1 100"));
  client.stream.write("body");
  EXPECT_THAT(client.hear("body"), HasSubstr("HTTP/1.1 200"));
}

TEST_F(Served, AnExchangeThatIsDroppedIsA500AndAValueCannotAddAHeader) {
  Peer client(reactor, serve());
  client.stream.write(kGet);
  next_exchange();
  EXPECT_THAT(client.hear("without an answer"), StartsWith("HTTP/1.1 500"));
  client.stream.write(kGet);
  next_exchange()->respond({204, {{"Warning", "a\r\nInjected: b"}}, ""});
  EXPECT_THAT(client.hear("Injected"), Not(HasSubstr("\nInjected")));
}

TEST_F(Served, TellsOnceThatAClientHasLeftAndThenIgnoresTheExchange) {
  std::optional<Peer> client(std::in_place, reactor, serve());
  client->stream.write(kGet);
  const auto exchange = next_exchange();
  int closed = 0;
  exchange->on_closed([&closed, exchange] { ++closed; });
  exchange->begin(200, {});
  client->hear("\r\n\r\n");
  client.reset();
  await(reactor, [&] { return closed > 0; });
  exchange->write("late");
  exchange->end();
  reactor.poll(0s);
  EXPECT_EQ(closed, 1);
  EXPECT_FALSE(exchange->open());
  EXPECT_EQ(exchange.use_count(), 1);
  EXPECT_EQ(server->connections(), 0U);
}

TEST_F(Served, MayBeDestroyedByItsHandler) {
  server.emplace(reactor, must(listen_tcp("127.0.0.1", 0)), ServerOptions(), [&](const auto&) { server.reset(); });
  Peer client(reactor, server->port());
  client.stream.write(kGet);
  EXPECT_EQ(client.hear_all(), "");
}

TEST_F(Served, TakesABodyOfThreeMebibytesAndRefusesOneByteMore) {
  Client client(reactor, {.host = "127.0.0.1", .port = serve()});
  Request request{.method = "POST", .target = "/echo", .body = std::string(std::size_t{3} << 20U, 'x')};
  EXPECT_EQ(must(call(client, request)).body.size(), request.body.size());
  request.body += 'x';
  const Response refused = must(call(client, request));
  EXPECT_EQ(refused.status, 413);
  EXPECT_EQ(refused.body, "Request entity too large: limit is 3145728\n");
}

TEST_F(Served, RefusesBadRequestsWithoutWaitingForTheirEnd) {
  const auto word = [](int status, const std::string& message) { return Response{status, {}, "<" + message + ">"}; };
  const int port = serve({.limits = {.body_bytes = 100, .header_bytes = 200}, .refusal = word});
  const std::string chunked = "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  std::string many_headers = "GET /x HTTP/1.1\r\n";
  std::string many_chunks = chunked;
  for (int count = 0; count < 50; ++count) {
    many_headers += "A: b\r\n";
    many_chunks += "3\r\nabc\r\n";
  }
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"413", "POST /echo HTTP/1.1\r\nContent-Length: 101\r\n\r\n"},
      {"413", many_chunks},
      {"431", many_headers},
      {"431", "GET /" + std::string(300, 'a')},
      {"431", chunked + "1;" + std::string(300, 'a')},
      {"400", "how do you do?\r\n\r\n"},
      {"400", "POST /echo HTTP/1.1\r\nContent-Length: -1\r\n\r\n"},
      {"400", "POST /echo HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"},
      {"400", "POST /echo HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n"},
      {"400", "POST /echo HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n"},
      {"400", chunked + "zz\r\n"}};
  for (const auto& [status, request] : cases) {
    Peer client(reactor, port);
    client.stream.write(request);
    EXPECT_THAT(client.hear_all(), AllOf(StartsWith("HTTP/1.1 " + status), EndsWith(">"))) << request;
  }
}

TEST_F(Served, RefusesHeadersThatTrickleIn) {
  Peer client(reactor, serve({.limits = {.header_time = 20ms}}));
  client.stream.write("GET /x HTTP/1.1\r\nA: ");
  client.stream.flush();
  while (!reactor.poll_until([&] { return client.ended.has_value(); }, 2ms)) client.stream.write("a");
  EXPECT_THAT(client.heard, AllOf(HasSubstr("HTTP/1.1 408"), EndsWith("the request's headers took over 20ms\n")));
}

TEST_F(Served, RefusesABodyThatStallsAndClosesAnIdleConnection) {
  const int port = serve({.limits = {.body_time = 10ms, .idle_time = 10ms}});
  Peer stalled(reactor, port);
  stalled.stream.write("POST /echo HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf");
  EXPECT_THAT(stalled.hear_all(), AllOf(StartsWith("HTTP/1.1 408"), EndsWith("body took over 10ms\n")));
  Peer idle(reactor, port);
  idle.stream.write(posted("only"));
  EXPECT_THAT(idle.hear_all(), EndsWith("only"));
}

TEST_F(Served, ClosesAConnectionThatSaysNothing) {
  Peer silent(reactor, serve({.limits = {.header_time = 10ms}}));
  EXPECT_EQ(silent.hear_all(), "");
}

TEST_F(Served, RefusesConnectionsBeyondTheLimitUntilOneLeaves) {
  const int port = serve({.limits = {.connections = 1}});
  std::optional<Peer> first(std::in_place, reactor, port);
  first->stream.write(posted("first"));
  first->hear("first");
  {
    Peer second(reactor, port);
    second.stream.write(posted("second"));
    EXPECT_THAT(second.hear_all(), AllOf(StartsWith("HTTP/1.1 429"), HasSubstr("Retry-After: 1"),
                                         EndsWith("too many connections: limit is 1\n")));
  }
  first.reset();
  await(reactor, [&] { return server->connections() == 0; });
  Peer third(reactor, port);
  third.stream.write(posted("third"));
  EXPECT_THAT(third.hear("third"), StartsWith("HTTP/1.1 200"));
}

TEST_F(Served, DropsAReaderThatFallsBehindButNotOneThatKeepsUp) {
  const int port = serve({.limits = {.unsent_bytes = 100'000}});
  Peer deaf(reactor, port);
  deaf.stream.pause();
  deaf.stream.write(kGet);
  const auto to_deaf = next_exchange();
  Peer keen(reactor, port);
  keen.stream.write(kGet);
  const auto to_keen = next_exchange();
  to_deaf->begin(200, {});
  to_keen->begin(200, {});
  const std::string piece(50'000, 'x');
  for (std::size_t sent = 0; to_deaf->open(); sent += piece.size()) {
    ASSERT_LT(sent, 100'000'000U);
    to_deaf->write(piece);
    to_keen->write(piece);
    await(reactor, [&] { return keen.heard.size() > sent + piece.size(); });
  }
  EXPECT_TRUE(to_keen->open());
}

TEST_F(Served, BoundsWhatStalledReadersHoldTogether) {
  constexpr std::size_t kMebibyte = std::size_t{1} << 20U;
  const int port = serve({.limits = {.unsent_bytes_in_all = 24 * kMebibyte, .catching_up_time = 10ms}});
  std::deque<Peer> deaf;
  std::vector<std::shared_ptr<Exchange>> streams;
  for (const std::size_t mebibytes : {16U, 48U, 40U}) {
    deaf.emplace_back(reactor, port).stream.pause();
    deaf.back().stream.write(kGet);
    streams.push_back(next_exchange());
    streams.back()->begin(200, {});
    streams.back()->write(std::string(mebibytes * kMebibyte, 'x'));
  }
  await(reactor, [&] { return server->connections() == 1; });
  EXPECT_TRUE(streams.front()->open());
}

TEST_F(Served, DoesNotHoldTheFirstBurstAgainstAReader) {
  Peer client(reactor, serve({.limits = {.unsent_bytes = 1000}}));
  client.stream.pause();
  client.stream.write(kGet);
  const auto exchange = next_exchange();
  exchange->begin(200, {});
  for (int count = 0; count < 100; ++count) exchange->write(std::string(100'000, 'x'));
  reactor.poll(0s);
  exchange->write("last");
  client.stream.resume();
  await(reactor, [&] { return client.ended || client.heard.ends_with("last\r\n"); });
  EXPECT_TRUE(exchange->open());
}

TEST_F(Served, DropsAClientThatTakesNothingButKeepsAQuietStream) {
  const int port = serve({.limits = {.stall_time = 10ms}});
  Peer quiet(reactor, port);
  quiet.stream.write(kGet);
  const auto stream = next_exchange();
  stream->begin(200, {});
  Peer deaf(reactor, port);
  deaf.stream.pause();
  deaf.stream.write(kGet);
  next_exchange()->respond({200, {}, std::string(std::size_t{30} << 20U, 'x')});
  await(reactor, [&] { return server->connections() < 2; });
  stream->write("still here");
  EXPECT_THAT(quiet.hear("still here"), HasSubstr("still here"));
}

}  // namespace
}  // namespace fauxlet::wire::http
