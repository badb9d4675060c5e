#include "src/wire/host/real_ports.hpp"

#include "fauxlet/core/text.hpp"
#include "src/wire/io/wall_executor.hpp"
#include "tests/src/wire/http/served.hpp"

namespace fauxlet::wire {
namespace {

Task<HttpResponse> mirror(HttpRequest request) {
  co_return HttpResponse{201, request.body + request.method + request.path};
}

struct ProgramPorts : http::Served {
  int last_port() const { return std::stoi(log.substr(log.rfind(':') + 1)); }

  tls::KeyPair install_certificate() {
    tls::KeyPair pair = must(tls::self_sign({.subject = {"hook"}, .hosts = {"hook"}}));
    folder.write("tls.crt", pair.certificate);
    return pair;
  }
  std::string call_trusting(const tls::KeyPair& pair, int port) {
    const auto context = must(tls::Context::for_client({.authority = pair.certificate}, "hook"));
    http::Client client(reactor, {.host = "127.0.0.1", .port = port, .tls = context});
    return outcome(call(client, {}));
  }

  ScratchFolder folder;
  std::string log;
  WallExecutor executor{reactor, [this](const std::string& line) { log += line + "\n"; }};
  RealPorts ports{reactor, executor, {.bindings = {{80, {"127.0.0.1", 0}}, {443, {"127.0.0.1", 0, folder.path()}}}}};
};

TEST_F(ProgramPorts, ServeAHandlerUntilItIsDropped) {
  Subscription listening = must(ports.listen(80, {.http = mirror}));
  const int port = last_port();
  http::Client client(reactor, {.host = "127.0.0.1", .port = port});
  const http::Response review = must(call(client, {.method = "POST", .target = "/check?timeout=10s", .body = "{"}));
  EXPECT_EQ(std::tie(review.status, review.body), std::tuple(201, "{POST/check"));
  EXPECT_EQ(review.headers.get("Content-Type"), "application/json");
  EXPECT_THAT(must(call(client, {})).headers.get("Content-Type"), testing::StartsWith("text/plain"));
  EXPECT_EQ(must(call(client, {.target = "/%zz"})).status, 400);

  RealPorts others(reactor, executor, {.bindings = {{80, {"127.0.0.1", port}}}});
  EXPECT_THAT(outcome(others.listen(80, {.http = mirror})), testing::EndsWith("bind: address already in use"));
  listening.cancel();
  EXPECT_FALSE(call(client, {}));
  const Subscription next = must(ports.listen(80, {}));
  EXPECT_EQ(outcome(others.listen(80, {.http = mirror})), "ok");
}

TEST_F(ProgramPorts, TakeUpARenewedCertificateOnceItsKeyIsThere) {
  EXPECT_EQ(outcome(ports.listen(443, {.http = mirror})),
            "port 443 has no certificate: open " + folder / "tls.crt" + ": no such file or directory");
  const tls::KeyPair old = install_certificate();
  folder.write("tls.key", old.key);
  const Subscription listening = must(ports.listen(443, {.http = mirror}));
  const int port = last_port();

  const tls::KeyPair renewed = install_certificate();
  await(reactor, [&] { return contains(log, "keeping the old certificate: the key does not match"); });
  EXPECT_EQ(call_trusting(old, port), "ok");
  folder.write("tls.key", renewed.key);
  await(reactor, [&] { return contains(log, "serving the new certificate"); });
  EXPECT_EQ(call_trusting(renewed, port), "ok");
  EXPECT_NE(call_trusting(old, port), "ok");
}

TEST_F(ProgramPorts, HandAHealthServiceToGrpcIfThereIsAny) {
  const PortService health{.grpc_health = [](std::string_view name) { return name == "liveness"; }};
  EXPECT_EQ(outcome(ports.listen(80, health)), "listen tcp :80: this program has no gRPC");

  Descriptor socket;
  std::function<bool(std::string_view)> serving;
  const auto serve_grpc = [&](Reactor&, Executor&, int listening, auto check) {
    socket = Descriptor(listening);
    serving = std::move(check);
    return std::make_unique<GrpcServer>();
  };
  RealPorts with_grpc(reactor, executor, {.bindings = {{80, {"127.0.0.1", 0}}}, .grpc_health = serve_grpc});
  Subscription listening = must(with_grpc.listen(80, health));
  EXPECT_EQ(local_port(socket.get()), last_port());
  EXPECT_TRUE(serving("liveness"));
  listening.cancel();
  EXPECT_FALSE(serving("liveness"));
}

TEST(BindAddress, IsAnIpAddressOrNoneAndAPort) {
  EXPECT_EQ(must(parse_bind_address("[::1]:80")).address, "::1");
  EXPECT_EQ(must(parse_bind_address(":8080")).port, 8080);
  for (const char* bad : {"", "8080", "localhost:80", ":65536", ":-1", "127.0.0.1:"})
    EXPECT_FALSE(parse_bind_address(bad)) << bad;
}

}  // namespace
}  // namespace fauxlet::wire
