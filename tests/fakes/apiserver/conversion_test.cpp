#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "tests/fakes/apiserver/fixture.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Version 1 is stored and has `spec.size`, which version 2 calls `spec.replicas`.
class ConversionTest : public ServerTest {
 protected:
  ConversionTest() {
    server.api.set_webhook_transport(
        [this](const WebhookAddress&, const Json& review) { return answer(review["request"]); });
    create(kube::kCustomResourceDefinitions, R"(
      metadata: {name: things.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Thing, plural: things}
        conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: hook}}}}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}
        - name: v2
          served: true
          storage: false
          subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
          schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {replicas: {type: integer}}}}}})");
  }

  Task<Result<Json>> answer(Json asked) {
    co_await sleep(server.executor(), 1ms, Wait::Work);
    Json response = Json::map({{"uid", asked["uid"]}});
    if (asked.has("object")) {
      admitted.push_back(asked["object"]);
      response.set("allowed", true).set("patch", encode_base64(R"([{"op":"replace","path":"/spec/size","value":9}])"));
    }
    for (Json object : asked["objects"].items()) {
      const bool upwards = asked["desiredAPIVersion"] == "example.com/v2";
      object.set_at({"spec", upwards ? "replicas" : "size"}, Json(object["spec"][upwards ? "size" : "replicas"]));
      if (renames) object.set_at({"metadata", "name"}, "other");
      response.edit("convertedObjects").push(object.set("apiVersion", asked["desiredAPIVersion"]));
    }
    co_return Json::map({{"response", response.set_at({"result", "status"}, "Success")}});
  }

  const kube::Resource v1{"example.com", "v1", "things", "Thing", true};
  const kube::Resource v2{"example.com", "v2", "things", "Thing", true};
  bool renames = false;
  std::vector<Json> admitted;
};

TEST_F(ConversionTest, EachVerbSpeaksItsOwnVersionAndTheStoreHoldsOne) {
  EXPECT_EQ(create(v2, "{metadata: {name: a}, spec: {replicas: 2}}").spec(), from_yaml("replicas: 2"));
  EXPECT_EQ(server.api.peek(v1, {"default", "a"}).spec(), from_yaml("size: 2"));
  const kube::Object patched = patch(v2, "a", "spec: {replicas: 3}");
  EXPECT_EQ(patched.generation(), 2);
  EXPECT_EQ(patch(v2, "a", "spec: {replicas: 3}").resource_version(), patched.resource_version());
  EXPECT_EQ(must(request(kube::Verb::Get, v1, "a")).spec(), from_yaml("size: 3"));
  EXPECT_EQ(must(request(kube::Verb::List, v2, "")).json()["items"].item(0)["spec"], from_yaml("replicas: 3"));

  kube::Request scaling = request(kube::Verb::Patch, v2, "a", from_yaml("spec: {replicas: 4}"));
  scaling.subresource = "scale";
  EXPECT_EQ(must(scaling).kind(), "Scale");
  EXPECT_EQ(server.api.peek(v1, {"default", "a"}).spec(), from_yaml("size: 4"));
}

TEST_F(ConversionTest, AWatchKeepsItsOrder) {
  std::vector<std::int64_t> seen;
  const Subscription watch = Subscription::open();
  server.api.watch(request(kube::Verb::Watch, v2, ""), kube::User::privileged("admin"), watch.token(),
                   [&](const kube::WatchEvent& event) { seen.push_back(event.object.spec()["replicas"].integer()); });
  create(v1, "{metadata: {name: a}, spec: {size: 1}}");
  patch(v1, "a", "spec: {size: 2}");
  patch(v1, "a", "spec: {size: 3}");
  server.loop.run_for(1s);
  EXPECT_THAT(seen, testing::ElementsAre(1, 2, 3));
}

TEST_F(ConversionTest, AnAdmissionWebhookSeesTheVersionThatItAskedFor) {
  create(resource("mutatingwebhookconfiguration"), R"(
    metadata: {name: hook}
    webhooks:
    - {name: hook.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: hook}},
       rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]})");
  EXPECT_EQ(create(v2, "{metadata: {name: a}, spec: {replicas: 2}}").spec(), from_yaml("replicas: 9"));
  EXPECT_EQ(admitted.at(0)["spec"], from_yaml("size: 2"));
}

TEST_F(ConversionTest, AWebhookMayNotRenameAnObject) {
  create(v1, "{metadata: {name: a}, spec: {size: 1}}");
  renames = true;
  EXPECT_EQ(
      server.send(request(kube::Verb::Get, v2, "a")).error().message,
      "conversion webhook for example.com/v1, Kind=Thing returned invalid object: must have the same name: a != other");
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
