#include "src/wire/tls/context.hpp"
#include "src/wire/tls/secrets.hpp"
#include "tests/src/wire/http/served.hpp"

namespace fauxlet::wire::http {
namespace {

struct Https : Served {
  Result<Response> call_as(const tls::ClientSettings& settings, Request request = {.target = "/echo"}) {
    Client client(reactor,
                  {.host = "127.0.0.1", .port = port, .tls = must(tls::Context::for_client(settings, "127.0.0.1"))});
    return call(client, std::move(request));
  }

  std::optional<tls::Subject> subject_seen(const tls::KeyPair& shown) {
    const auto context = must(tls::Context::for_client({.authority = authority.certificate, .identity = shown}, "api"));
    Client client(reactor, {.host = "127.0.0.1", .port = port, .tls = context});
    const Handle wait = client.send({}, kPatience, [](const auto& /*answer*/) {});
    return next_exchange()->request().client;
  }

  tls::KeyPair authority = must(tls::make_authority("ours"));
  tls::KeyPair stranger = must(tls::make_authority("theirs"));
  tls::KeyPair identity = must(tls::issue(authority, {.subject = {"server"}, .hosts = {"127.0.0.1", "api"}}));
  int port = serve({.tls = must(tls::Context::for_server({identity, authority.certificate}))});
};

TEST_F(Https, CarriesLargeBodiesBothWays) {
  const Request request{.method = "POST", .target = "/echo", .body = tls::random_bytes(3'000'000)};
  EXPECT_TRUE(must(call_as({.authority = authority.certificate}, request)).body == request.body);
}

TEST_F(Https, AClientChecksTheAuthorityTheNameAndTheDate) {
  const std::string failed = "tls: failed to verify certificate: ";
  EXPECT_EQ(outcome(call_as({.authority = stranger.certificate})), failed + "unable to get local issuer certificate");
  EXPECT_EQ(outcome(call_as({.authority = authority.certificate, .server_name = "server"})),
            failed + "hostname mismatch");
  EXPECT_EQ(outcome(call_as({.skip_verify = true})), "ok");
  const tls::KeyPair expired =
      must(tls::issue(authority, {.subject = {"old"}, .hosts = {"127.0.0.1"}, .lifetime = -1min}));
  server->use_tls(must(tls::Context::for_server({expired})));
  EXPECT_EQ(outcome(call_as({.authority = authority.certificate})), failed + "certificate has expired");
}

TEST_F(Https, AServerBelievesOnlyTheCertificatesOfItsAuthority) {
  const tls::CertificateRequest admin{.subject = {"ada", {"system:masters", "staff"}}};
  const tls::Subject seen = subject_seen(must(tls::issue(authority, admin))).value_or(tls::Subject());
  EXPECT_EQ(seen.common_name, "ada");
  EXPECT_THAT(seen.organizations, testing::ElementsAre("system:masters", "staff"));
  EXPECT_FALSE(subject_seen(must(tls::issue(stranger, admin))));
  EXPECT_FALSE(subject_seen(must(tls::self_sign(admin))));
}

TEST_F(Https, EachSideSaysWhenTheOtherSpeaksPlainHttp) {
  Peer plain(reactor, port);
  plain.stream.write("GET / HTTP/1.1\r\n\r\n");
  EXPECT_THAT(plain.hear_all(), testing::HasSubstr("This port speaks HTTPS"));
  port = serve();
  EXPECT_EQ(outcome(call_as({.skip_verify = true})), "tls: the other side does not speak TLS");
}

TEST_F(Https, BadKeysAndCertificatesAreNamed) {
  const auto verdict = [](const tls::KeyPair& pair) { return outcome(tls::Context::for_server({pair})); };
  EXPECT_EQ(verdict({"", identity.key}), "the certificate holds no PEM certificate");
  EXPECT_THAT(verdict({identity.certificate.substr(0, 200), identity.key}), testing::HasSubstr("is damaged"));
  EXPECT_EQ(verdict({identity.certificate, "secret"}), "the key is not a PEM private key without a password");
  EXPECT_EQ(verdict({identity.certificate, stranger.key}), "the key does not match the certificate");
  EXPECT_EQ(outcome(tls::self_sign({.hosts = {"a,DNS:b"}})), "\"a,DNS:b\" is neither a DNS name nor an IP address");
  EXPECT_THAT(outcome(tls::issue({}, {})), testing::StartsWith("the certificate authority cannot sign"));
}

TEST(Secrets, AgreeWithThePublishedVectors) {
  EXPECT_EQ(tls::encode_hex(tls::sha256("abc")), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(tls::encode_base64_url("\xfb\xff"), "-_8");
  EXPECT_NE(tls::random_token(), tls::random_token());
}

}  // namespace
}  // namespace fauxlet::wire::http
