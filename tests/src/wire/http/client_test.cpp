#include "src/wire/http/client.hpp"

#include "src/wire/http/url.hpp"
#include "tests/src/wire/http/served.hpp"

namespace fauxlet::wire::http {
namespace {

TEST_F(Served, AClientKeepsItsConnection) {
  Client client(reactor, {.host = "127.0.0.1", .port = serve()});
  const Response first = must(call(client, {.method = "PUT", .target = "/echo", .body = "one"}));
  const Response second = must(call(client, {.target = "/echo"}));
  EXPECT_EQ(first.body, "one");
  EXPECT_THAT(first.headers.get("x-from"), testing::StartsWith("127.0.0.1:"));
  EXPECT_EQ(first.headers.get("x-from"), second.headers.get("x-from"));
}

TEST_F(Served, AClientRepeatsOnlyAReadWhenAKeptConnectionCloses) {
  Client client(reactor, {.host = "127.0.0.1", .port = serve()});
  for (const std::string method : {"GET", "POST"}) {
    must(call(client, {.target = "/echo"}));
    std::string result;
    const Handle wait = client.send({.method = method}, kPatience, [&](const auto& got) { result = outcome(got); });
    next_exchange()->abort();
    if (method == "GET") next_exchange()->respond({});
    await(reactor, [&] { return !result.empty(); });
    EXPECT_EQ(result, method == "GET" ? "ok" : "EOF: the server closed the connection without an answer");
  }
}

TEST_F(Served, AClientGetsAStreamPieceByPieceAndKnowsWhenItIsCutShort) {
  Client client(reactor, {.host = "127.0.0.1", .port = serve()});
  for (const bool cut : {false, true}) {
    std::string story;
    const Handle wait = client.stream({}, kPatience,
                                      {.on_head = [&](const Response& head) { story += std::to_string(head.status); },
                                       .on_data = [&](std::string_view bytes) { story += bytes; },
                                       .on_end = [&](const Result<>& how) { story += outcome(how) + "."; }});
    const auto exchange = next_exchange();
    exchange->begin(202, {});
    await(reactor, [&] { return story == "202"; });
    exchange->write("");
    exchange->write(" piece ");
    await(reactor, [&] { return story == "202 piece "; });
    cut ? exchange->abort() : exchange->end();
    await(reactor, [&] { return story.ends_with('.'); });
    EXPECT_EQ(story, cut ? "202 piece unexpected EOF." : "202 piece ok.");
  }
}

TEST_F(Served, AClientHasLimitsOfItsOwn) {
  const int port = serve();
  Client client(reactor, {.host = "127.0.0.1", .port = port, .body_bytes = 3});
  EXPECT_EQ(outcome(call(client, {}, 10ms)), "context deadline exceeded");
  EXPECT_EQ(outcome(call(client, {.target = "/echo", .body = "four"})), "the response is larger than 3 bytes");
  Client own(reactor, {.host = "pod", .port = 80, .dial = [&] { return connect_tcp("127.0.0.1", port); }});
  EXPECT_EQ(outcome(call(own, {.target = "/echo"})), "ok");
  Client failing(reactor, {.host = "pod", .port = 80, .dial = []() -> Result<Descriptor> { return Error{"gone"}; }});
  EXPECT_EQ(outcome(call(failing, {})), "gone");
}

TEST(Url, IsReadAsGoReadsIt) {
  const Url url = must(parse_url("HTTPS://[::1]:6443?x=[1]#part"));
  EXPECT_EQ(std::tie(url.scheme, url.host, url.port, url.target), std::tuple("https", "::1", 6443, "/?x=[1]"));
  EXPECT_EQ(must(parse_url("http://host")).port, 80);
  for (const char* bad : {"host:80", "ftp://host", "http://", "http://a b", "http://u:p@host", "http://host:0",
                          "http://host:http", "http://[::1", "http://[::1]x"}) {
    EXPECT_FALSE(parse_url(bad)) << bad;
  }

  const Target target = must(parse_target("http://host/a%20b+c?x=1+2&x=%3D&bad=%zz&semi=a;b&flag"));
  EXPECT_EQ(target.path, "/a b+c");
  EXPECT_THAT(target.query.all("x"), testing::ElementsAre("1 2", "="));
  EXPECT_TRUE(target.query.has("flag"));
  EXPECT_EQ(target.query.get("bad"), "");
  EXPECT_EQ(target.query.text(), "x=1%202&x=%3D&flag=");
  EXPECT_FALSE(parse_target("/a%2"));
}

TEST(Url, EveryByteSurvivesEscaping) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  EXPECT_EQ(Query::parse("x=" + escape(bytes)).get("x"), bytes);
}

}  // namespace
}  // namespace fauxlet::wire::http
