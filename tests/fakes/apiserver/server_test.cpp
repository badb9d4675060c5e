#include <cstddef>
#include <string>
#include <vector>

#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/apiserver/served.hpp"
#include "fauxlet/core/random.hpp"
#include "tests/fakes/apiserver/fixture.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// Mostly of the right shape, with here and there a value of any type.
Json random_value(Random& random, const Schema& schema, int depth) {
  static const char* const kTexts[] = {"", "a", "1", "500m", "v1", "a.b/c", "2026-01-01T00:00:00Z", "Always", "-"};
  if (random.chance(0.003)) return random.chance(0.5) ? Json(true) : Json::list({Json::map()});
  if (random.chance(0.02)) return {};
  Json value;
  switch (schema.type) {
    case Schema::Type::Bool:
      return random.chance(0.5);
    case Schema::Type::Int32:
    case Schema::Type::Int64:
    case Schema::Type::Number:
    case Schema::Type::Quantity:
      return static_cast<int>(random.below(4)) - 1;
    case Schema::Type::Time:
    case Schema::Type::MicroTime:
      return "2026-01-01T00:00:00Z";
    case Schema::Type::Bytes:
      return "YQ==";
    case Schema::Type::Map:
      return value.set("a", random_value(random, *schema.item, depth - 1));
    case Schema::Type::List:
      for (std::size_t left = random.below(3); left > 0; --left)
        value.push(random_value(random, *schema.item, depth - 1));
      return value;
    case Schema::Type::Struct:
      value = Json::map();
      for (const Field& field : schema.fields) {
        if (depth > 0 && random.below(schema.fields.size()) < 3)
          value.set(field.name, random_value(random, *field.schema, depth - 1));
      }
      return value;
    default:
      return kTexts[random.below(std::size(kTexts))];
  }
}

TEST(Decode, DecodingWhatWasDecodedChangesNothing) {
  Random random(19);
  int decoded = 0;
  for (const Served& served : builtin_resources(34)) {
    for (int round = 0; round < 10; ++round) {
      const Result<Decoded> once = decode(random_value(random, *served.schema, 8), *served.schema, Json(), 34);
      if (!once) continue;
      ++decoded;
      const Result<Decoded> twice = decode(once->value, *served.schema, Json(), 34);
      ASSERT_TRUE(twice && twice->value.shares(once->value)) << once->value;
    }
  }
  EXPECT_GT(decoded, 300);
}

TEST_F(ServerTest, AnyBodyOfAnyKindIsStoredOrRefusedAsTheClientsFault) {
  Random random(23);
  int stored = 0;
  for (const Served& served : builtin_resources(34)) {
    for (int round = 0; round < 24; ++round) {
      Json body = random_value(random, *served.schema, 8);
      body.set("apiVersion", served.resource.api_version()).set("kind", served.resource.kind);
      body.set("metadata", Json::map({{"name", "any"}}));
      kube::Request sent =
          request(round % 2 == 0 ? kube::Verb::Create : kube::Verb::Patch, served.resource, "any", body);
      sent.patch_type = static_cast<kube::PatchType>(random.below(4));
      if (round % 6 == 5 && served.has_status) sent.subresource = "status";
      const Answer answer = server.send(sent);
      ASSERT_TRUE(answer || answer.error().code < 500) << answer.error().message;
      stored += answer ? 1 : 0;
    }
  }
  EXPECT_GT(stored, 100);
}

TEST_F(ServerTest, TheSystemsObjectsAreAsTheServerWouldStoreThem) {
  const std::vector<ObjectWritten> system = server.writes;
  ASSERT_GT(system.size(), 10U);
  for (const ObjectWritten& written : system) {
    kube::Request sent =
        request(kube::Verb::Update, written.resource, written.after.name(), written.after.json().clone());
    EXPECT_EQ(must(sent).json(), written.after.json());
  }
}

TEST_F(ServerTest, AStatusWriteSharesTheSpecAndIsRecorded) {
  const kube::Object before = create_pod("a", "n1");
  kube::Request sent = request(kube::Verb::Update, kube::kPods, "a", before.json());
  sent.subresource = "status";
  sent.body.set_at({"status", "phase"}, "Running");
  const kube::Object after = must(sent);
  EXPECT_TRUE(after.spec().shares(before.spec()));
  EXPECT_EQ(server.writes.back().before, before);
  EXPECT_EQ(server.writes.back().after, after);
}

TEST_F(ServerTest, EphemeralContainersCanOnlyBeAdded) {
  create_pod("a", "n1");
  kube::Request sent =
      request(kube::Verb::Patch, kube::kPods, "a", from_yaml("spec: {ephemeralContainers: [{name: debug, image: x}]}"));
  EXPECT_TRUE(server.send(sent).error().invalid());
  sent.subresource = "ephemeralcontainers";
  EXPECT_EQ(must(sent).generation(), 2);
  sent.body = from_yaml("spec: {ephemeralContainers: [{name: c, image: x}]}");
  EXPECT_THAT(server.send(sent).error().message,
              testing::AllOf(HasSubstr("Duplicate value"), HasSubstr("may not be removed")));
}

TEST_F(ServerTest, ABindingMayBePostedAsAKind) {
  create_pod("a", "");
  create(resource("binding"), "{metadata: {name: a}, target: {name: n2}}");
  EXPECT_EQ(server.api.peek(kube::kPods, {"default", "a"}).spec()["nodeName"], "n2");
}

TEST_F(ServerTest, AShorterGracePeriodCountsFromTheFirstDeletion) {
  create_pod("a", "n1");
  const auto deadline_after = [&](std::string_view options) {
    return must(request(kube::Verb::Delete, kube::kPods, "a", from_yaml(options))).metadata()["deletionTimestamp"];
  };
  EXPECT_EQ(deadline_after("{}"), "2026-01-01T00:00:30Z");
  server.loop.run_for(10s);
  EXPECT_EQ(deadline_after("gracePeriodSeconds: 20"), "2026-01-01T00:00:20Z");
  EXPECT_EQ(deadline_after("gracePeriodSeconds: 5"), "2026-01-01T00:00:10Z");
}

TEST_F(ServerTest, ResourcesAnswerToEveryNameThatKubectlTakes) {
  for (const char* name : {"DaemonSet", "daemonsets", "DS", "daemonsets.apps", "daemonset.v1.apps"}) {
    EXPECT_EQ(server.api.find_resource(name), kube::kDaemonSets) << name;
  }
  EXPECT_EQ(server.api.find_resource("events"), kube::kEvents);
  EXPECT_FALSE(server.api.find_resource("daemonsets.batch"));
}

TEST_F(ServerTest, AGatedKindIsServedOnlyWithItsGate) {
  EXPECT_FALSE(server.api.find_resource("DeviceTaintRule"));
  Features features;
  ASSERT_TRUE(features.set("DRADeviceTaints", true));
  EXPECT_THAT(TestServer(features).api.discovery().resources, Contains(kube::kDeviceTaintRules));
}

TEST_F(ServerTest, WhatIsNotModelledIsRefusedByName) {
  kube::Request resizing = request(kube::Verb::Get, kube::kPods, "a");
  resizing.subresource = "resize";
  const Answer refused = server.send(resizing);
  EXPECT_THAT(refused.error().message, HasSubstr("pods/resize is not modelled"));
  EXPECT_THAT(server.not_modelled, Contains(refused.error().message));
  EXPECT_TRUE(try_create({"example.com", "v1", "gadgets", "Gadget"}, "{}").error().not_found());
}

TEST_F(ServerTest, ABindingToADefaultRoleThatIsMissingIsReported) {
  create(resource("rolebinding"), "{metadata: {name: a}, roleRef: {kind: ClusterRole, name: cluster-admin}}");
  create(resource("rolebinding"), "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}}");
  create(resource("rolebinding"), "{metadata: {name: c}, roleRef: {kind: ClusterRole, name: 'system:node'}}");
  EXPECT_THAT(server.not_modelled, testing::ElementsAre(HasSubstr("ClusterRole system:node")));
}

TEST_F(ServerTest, AnAggregatedRoleGrantsWhatItsPartsDo) {
  create(resource("clusterrole"),
         "{metadata: {name: all}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: all}}]}}");
  create(resource("rolebinding"),
         "{metadata: {name: all}, roleRef: {kind: ClusterRole, name: all}, subjects: [{kind: ServiceAccount, name: "
         "app}]}");
  const kube::Request listing = request(kube::Verb::List, kube::kPods, "");
  const kube::User app = kube::User::service_account("default", "app");
  EXPECT_EQ(
      server.send(listing, app).error().message,
      R"(pods is forbidden: User "system:serviceaccount:default:app" cannot list resource "pods" in API group "" in the namespace "default")");

  create(resource("clusterrole"),
         "{metadata: {name: part, labels: {part: all}}, rules: [{apiGroups: [''], resources: [pods], verbs: [list]}]}");
  EXPECT_TRUE(server.send(listing, app));
  EXPECT_FALSE(server.send(listing, kube::User::service_account("other", "app")));
  const kube::Object review = create(kube::kSubjectAccessReviews, R"(spec: {user: "system:serviceaccount:default:app",
      resourceAttributes: {namespace: default, resource: pods, verb: list}})");
  EXPECT_EQ(review.status()["allowed"], true);
}

TEST_F(ServerTest, ACustomObjectIsOneObjectInAllItsVersions) {
  create(kube::kCustomResourceDefinitions, R"(
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget, shortNames: [wg]}
      versions:
      - {name: v1beta1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
      - {name: v1, served: true, storage: false, schema: *schema})");
  const kube::Resource preferred = resource("wg");
  ASSERT_EQ(preferred.version, "v1");
  const kube::Object created = create(preferred, "{metadata: {name: a}, size: 1}");
  EXPECT_EQ(created.api_version(), "example.com/v1");
  EXPECT_EQ(patch(preferred, "a", "size: 1"), created);

  const kube::Object older = patch(server.api.find_resource("example.com/v1beta1", "Widget").value(), "a", "size: 2");
  EXPECT_EQ(older.api_version(), "example.com/v1beta1");
  EXPECT_EQ(older.generation(), 2);

  must(request(kube::Verb::Delete, kube::kCustomResourceDefinitions, "widgets.example.com"));
  EXPECT_FALSE(server.api.find_resource("wg"));
  EXPECT_EQ(server.writes.at(server.writes.size() - 2).before.kind(), "Widget");
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
