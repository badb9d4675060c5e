#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "tests/fakes/apiserver/fixture.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

class WebhookTest : public ServerTest {
 protected:
  WebhookTest() {
    server.api.set_webhook_transport(
        [this](const WebhookAddress&, const Json& review) { return answer(review["request"]); });
  }

  void configure(std::string_view kind, std::string_view settings) {
    Json webhook = from_yaml(R"({name: hook.example.com, sideEffects: None, admissionReviewVersions: [v1],
      clientConfig: {service: {namespace: default, name: hook, path: /check}},
      rules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [configmaps, pods]}]})");
    const Json changes = from_yaml(settings);
    for (const auto& [key, value] : changes.members()) webhook.set(key, value);
    const Json body = from_yaml("metadata: {name: hook}").set("webhooks", Json::list({webhook}));
    must(request(kube::Verb::Create, resource(fmt::format("{}WebhookConfiguration", kind)), "", body));
  }

  Task<Result<Json>> answer(Json asked) {
    requests.push_back(asked);
    co_await sleep(server.executor(), delay, Wait::Work);
    Json review;
    co_return review.set("response", Json(response).set("uid", asked["uid"]));
  }

  Task<> send_in_background(kube::Request sent) {
    const kube::User user = kube::User::privileged("other");
    const Answer answered = co_await server.api.handle(sent, user);
    EXPECT_TRUE(answered);
  }

  Json response = from_yaml("allowed: true");
  Duration delay = 1ms;
  std::vector<Json> requests;
};

TEST_F(WebhookTest, ADenialIsInKubernetesWords) {
  configure("Validating", "{}");
  response = from_yaml("{allowed: false, status: {code: 403, reason: Forbidden, message: not today}}");
  const Answer denied = try_create(kube::kConfigMaps, "metadata: {name: a}");
  EXPECT_EQ(denied.error().message, R"(admission webhook "hook.example.com" denied the request: not today)");
  EXPECT_TRUE(denied.error().forbidden());
  EXPECT_FALSE(server.api.peek(kube::kConfigMaps, {"default", "a"}));
}

TEST_F(WebhookTest, ADeletionShowsTheOldObjectAndPassesOnWarnings) {
  create(kube::kConfigMaps, "metadata: {name: a}");
  configure("Validating", "{}");
  response = from_yaml("{allowed: true, warnings: [careful]}");
  EXPECT_THAT(server.send(request(kube::Verb::Delete, kube::kConfigMaps, "a"))->warnings,
              testing::ElementsAre("careful"));
  EXPECT_EQ(requests.at(0)["operation"], "DELETE");
  EXPECT_EQ(requests.at(0)["oldObject"]["metadata"]["name"], "a");
  EXPECT_TRUE(requests.at(0)["object"].is_null());
}

TEST_F(WebhookTest, WhatAMutationAddsIsDefaultedAndAdmitted) {
  configure("Mutating", "{}");
  response.set(
      "patch",
      encode_base64(R"([{"op": "add", "path": "/spec/containers/-", "value": {"name": "side", "image": "x"}}])"));
  const Json added = create_pod("a", "").spec()["containers"].item(1);
  EXPECT_EQ(added["terminationMessagePolicy"], "File");
  EXPECT_EQ(added["volumeMounts"].size(), 1U);
}

TEST_F(WebhookTest, SelectorsAndConditionsSpareOtherWrites) {
  configure("Validating", R"({namespaceSelector: {matchLabels: {checked: "yes"}},
    matchConditions: [{name: named, expression: "object.metadata.name != 'spared'"}]})");
  create(kube::kConfigMaps, "metadata: {name: early}");
  patch(kube::kNamespaces, "default", "metadata: {labels: {checked: 'yes'}}");
  create(kube::kConfigMaps, "metadata: {name: spared}");
  create(kube::kSecrets, "metadata: {name: secret}");
  create(kube::kConfigMaps, "metadata: {name: seen}");
  ASSERT_EQ(requests.size(), 1U);
  EXPECT_EQ(requests[0]["name"], "seen");
}

TEST_F(WebhookTest, ASlowWebhookTimesOut) {
  configure("Validating", "timeoutSeconds: 2");
  delay = 1min;
  EXPECT_THAT(try_create(kube::kConfigMaps, "metadata: {name: a}").error().message,
              testing::EndsWith("context deadline exceeded"));
  EXPECT_EQ(server.loop.now(), sim::Loop::kEpoch + 2s);
}

TEST_F(WebhookTest, PatchesThatOverlapInAdmissionAreBothKept) {
  create(kube::kConfigMaps, "metadata: {name: a}");
  configure("Validating", "{}");
  server.executor().spawn(
      send_in_background(request(kube::Verb::Patch, kube::kConfigMaps, "a", from_yaml("data: {one: x}"))));
  EXPECT_EQ(patch(kube::kConfigMaps, "a", "data: {two: x}").json()["data"], from_yaml("{one: x, two: x}"));
  EXPECT_EQ(requests.size(), 3U);
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
