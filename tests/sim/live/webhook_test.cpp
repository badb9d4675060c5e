#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/live/real_world.hpp"
#include "sim/run/runner.hpp"
#include "tests/sim/playing.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::sim {
namespace {

using wire::must;

/// A webhook server on loopback that lives on the world's reactor. It labels at /mutate, refuses at /deny, fails at
/// /break, and never answers elsewhere.
class WebhookOverHttps : public testing::Test {
 protected:
  std::string configuration(std::string_view kind, std::string_view path, std::string_view more = "") const {
    return fmt::format(R"(
  - apply:
      apiVersion: admissionregistration.k8s.io/v1
      kind: {}WebhookConfiguration
      metadata: {{name: hook}}
      webhooks:
        - {{name: hook.example.com, admissionReviewVersions: [v1], sideEffects: None, {}
           clientConfig: {{url: "https://127.0.0.1:{}{}", caBundle: {}}},
           rules: [{{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}}]}})",
                       kind, more, port, path, encode_base64(trusted));
  }

  /// What the console says of a failure.
  std::string play_steps(const std::string& steps, const wire::tls::KeyPair& identity) {
    std::optional<wire::http::Server> server;
    PlayOptions options{.strict = true};
    options.before_steps = [&](Runner& runner) {
      server.emplace(runner.real_world().reactor(), std::move(listener),
                     wire::http::ServerOptions{.tls = must(wire::tls::Context::for_server({identity}))},
                     [this](const auto& exchange) { answer(exchange); });
    };
    options.inspect = [&](Cluster& /*cluster*/) { server.reset(); };
    const reports::RunRecord record = play_text("\nsteps:\n  - run: 'true'" + steps, {}, options);
    return record.passed() ? "" : reports::to_text(record, reports::Colour::Off);
  }

  wire::tls::KeyPair identity_for(std::string host) const {
    return must(wire::tls::issue(authority, {.hosts = {std::move(host)}}));
  }

  static std::string create_secret(std::string_view refusal = "") {
    const std::string step = "\n  - apply: {apiVersion: v1, kind: Secret, metadata: {generateName: s}}";
    return refusal.empty() ? step : fmt::format("{}\n    refused: {{message: {{$contains: '{}'}}}}", step, refusal);
  }

  wire::tls::KeyPair authority = must(wire::tls::make_authority("test"));
  std::string trusted = authority.certificate;
  wire::Descriptor listener = must(wire::listen_tcp("127.0.0.1", 0));
  int port = wire::local_port(listener.get());
  std::vector<std::shared_ptr<wire::http::Exchange>> heard;

 private:
  void answer(const std::shared_ptr<wire::http::Exchange>& exchange) {
    heard.push_back(exchange);
    const std::string& target = exchange->request().target;
    Json review = must(parse_json(exchange->request().body));
    Json response = Json::map({{"uid", review["request"]["uid"]}, {"allowed", target.starts_with("/mutate?")}});
    response.set_at({"status", "message"}, "not today");
    response.set("patchType", "JSONPatch");
    response.set("patch", encode_base64(R"([{"op": "add", "path": "/metadata/labels", "value": {"seen": "it"}}])"));
    if (target.starts_with("/break?")) exchange->respond({.status = 503});
    if (target.starts_with("/mutate?") || target.starts_with("/deny?"))
      exchange->respond({.body = review.set("response", response).dump()});
  }
};

TEST_F(WebhookOverHttps, ChangesAndRefusesObjects) {
  EXPECT_EQ(play_steps(configuration("Mutating", "//mutate/", "timeoutSeconds: 30,") + create_secret() +
                           "\n  - expect: {object: {kind: Secret, metadata: {labels: {seen: it}}}}" +
                           configuration("Validating", "/deny", "timeoutSeconds: 30,") +
                           create_secret("denied the request: not today"),
                       identity_for("127.0.0.1")),
            "");
  ASSERT_EQ(heard.size(), 3);
  EXPECT_EQ(heard[0]->request().target, "/mutate?timeout=30s");
  EXPECT_EQ(heard[0]->request().headers.get("Content-Type"), "application/json");
}

TEST_F(WebhookOverHttps, FailsAsItsPolicySays) {
  EXPECT_EQ(play_steps(configuration("Validating", "/break", "timeoutSeconds: 30,") + create_secret("status code 503") +
                           configuration("Validating", "/break", "failurePolicy: Ignore,") + create_secret() +
                           configuration("Validating", "/hang", "timeoutSeconds: 1,") +
                           create_secret("/hang?timeout=1s\": context deadline exceeded"),
                       identity_for("127.0.0.1")),
            "");
}

TEST_F(WebhookOverHttps, IsNotToldAnythingUnlessItsCertificateFits) {
  std::string steps = configuration("Validating", "/mutate", "timeoutSeconds: 30,") + create_secret("certificate");
  trusted = "no PEM";
  steps += configuration("Validating", "/mutate") + create_secret("unable to load root certificates");
  EXPECT_EQ(play_steps(steps, identity_for("other.example.com")), "");
  EXPECT_THAT(heard, testing::IsEmpty());
}

TEST_F(WebhookOverHttps, IsNotToldAnythingIfAnotherAuthoritySignedIt) {
  trusted = must(wire::tls::make_authority("test")).certificate;
  EXPECT_EQ(play_steps(configuration("Validating", "/mutate", "timeoutSeconds: 30,") + create_secret("certificate"),
                       identity_for("127.0.0.1")),
            "");
  EXPECT_THAT(heard, testing::IsEmpty());
}

}  // namespace
}  // namespace fauxlet::sim
