// What differs between releases. The expectations come from Kubernetes's source, not from a running server.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/backend.hpp"
#include "fakes/apiserver/kinds/versions.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/node.hpp"
#include "tests/fakes/apiserver/kinds/objects.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each of `switches` is a gate or an API version.
Features release(int minor, std::initializer_list<std::string_view> switches = {}) {
  Features features = *Features::of_version(fmt::format("1.{}", minor));
  for (const std::string_view name : switches)
    EXPECT_TRUE(contains(name, "/") ? features.set_served(name, true) : features.set(name, true)) << name;
  return features;
}

std::vector<std::string> versions_served(const Features& features, std::string_view kind) {
  std::vector<std::string> versions;
  for (const ServedPointer& served : Catalog(features).all()) {
    if (served->resource.kind == kind) versions.push_back(served->resource.version);
  }
  return versions;
}

std::string refusal_in(const Reply& reply) { return reply ? "accepted" : reply.error().message; }

Reply create_slice(const Features& features, std::string_view contents) {
  TestServer server(features);
  return create_object(server,
                       fmt::format("{{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {{name: s}}, "
                                   "spec: {{driver: d, nodeName: here, "
                                   "pool: {{name: p, generation: 1, resourceSliceCount: 1}}, {}}}}}",
                                   contents));
}

TEST(Releases, RefuseGatesByName) {
  const auto refusal = [](int minor, std::string_view gate, bool on) {
    Features features = release(minor);
    Result<> outcome = features.set(gate, on);
    if (outcome) outcome = features.check();
    return outcome ? "accepted" : outcome.error().message;
  };
  EXPECT_THAT(refusal(36, "DRADeviceTaint", true), HasSubstr("DRADeviceTaint is not modelled; the nearest"));
  EXPECT_THAT(refusal(35, "DRAListTypeAttributes", true), HasSubstr("it comes with 1.36"));
  EXPECT_THAT(refusal(37, "GangScheduling", true), HasSubstr("1.36 was the last"));
  EXPECT_THAT(refusal(36, "DRAAdminAccess", false), HasSubstr("locked to true"));
  EXPECT_THAT(refusal(37, "DRADerivedAttributes", true), HasSubstr("modelled only as false"));
  EXPECT_THAT(refusal(36, "DRAWorkloadResourceClaims", true), HasSubstr("depends on GenericWorkload"));
  EXPECT_EQ(refusal(36, "DynamicResourceAllocation", true), "accepted");
}

TEST(Releases, ServeTheirOwnVersions) {
  EXPECT_THAT(versions_served(release(34, {"DRADeviceTaints"}), "DeviceTaintRule"), ElementsAre("v1alpha3"));
  EXPECT_THAT(versions_served(release(35, {"DRADeviceTaints"}), "DeviceTaintRule"), IsEmpty());
  EXPECT_THAT(versions_served(release(36, {"DRADeviceTaintRules"}), "DeviceTaintRule"), ElementsAre("v1beta2"));
  EXPECT_THAT(versions_served(release(37), "DeviceTaintRule"), ElementsAre("v1"));
  EXPECT_THAT(versions_served(release(37, {"resource.k8s.io/v1alpha3"}), "DeviceTaintRule"),
              ElementsAre("v1", "v1alpha3"));
  EXPECT_THAT(versions_served(release(36), "ResourceClaim"), ElementsAre("v1"));
  EXPECT_THAT(versions_served(release(36, {"resource.k8s.io/v1beta1"}), "ResourceClaim"), ElementsAre("v1", "v1beta1"));
  EXPECT_THAT(versions_served(release(36, {"GenericWorkload"}), "PodGroup"), ElementsAre("v1alpha2"));
  EXPECT_THAT(versions_served(release(37, {"GenericWorkload"}), "PodGroup"), ElementsAre("v1beta1"));

  EXPECT_THAT(why_not_served("resource.k8s.io/v1beta1", "ResourceClaim", release(36)), HasSubstr("runtimeConfig"));
  EXPECT_THAT(why_not_served("", "podgroup", release(36)), HasSubstr("GenericWorkload"));
  EXPECT_THAT(why_not_served("scheduling.k8s.io/v1alpha2", "PodGroup", release(37)), HasSubstr("1.36 does"));
}

TEST(Releases, ConvertToV1beta1AndBack) {
  const Json claim = *parse_yaml(R"({apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: {devices: {requests: [
      {name: a, exactly: {deviceClassName: gpu, count: 2}}, {name: b, firstAvailable: [{name: x, deviceClassName: gpu}]}]}}})");
  const Json flat = converted_to("resource.k8s.io/v1beta1", claim);
  EXPECT_EQ(flat["spec"]["devices"]["requests"].item(0), *parse_yaml("{name: a, deviceClassName: gpu, count: 2}"));
  EXPECT_EQ(converted_to("resource.k8s.io/v1", flat), claim);
}

TEST(Releases, ShowAWebhookTheVersionThatItAsksFor) {
  TestServer server(release(36, {"resource.k8s.io/v1beta1"}));
  Json seen;
  const auto answer = [](Json review) -> Task<Result<Json>> { co_return review; };
  server.api.set_webhook_transport([&](const WebhookAddress&, const Json& review) {
    seen = review["request"];
    const std::string patch = R"([{"op": "replace", "path": "/spec/devices/requests/0/count", "value": 3}])";
    return answer(
        Json().set("response", Json::map({{"uid", seen["uid"]}, {"allowed", true}, {"patch", encode_base64(patch)}})));
  });
  ASSERT_TRUE(create_object(server, R"({apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration,
      metadata: {name: w}, webhooks: [{name: w.example.com, sideEffects: None, admissionReviewVersions: [v1],
        clientConfig: {service: {namespace: default, name: w}}, rules: [{operations: [CREATE],
          apiGroups: [resource.k8s.io], apiVersions: [v1beta1], resources: [resourceclaims]}]}]})"));

  const Reply made = create_object(server, R"({apiVersion: resource.k8s.io/v1, kind: ResourceClaim,
      metadata: {namespace: default, name: new}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}})");
  ASSERT_EQ(refusal_in(made), "accepted");
  EXPECT_EQ(seen["kind"]["version"], "v1beta1");
  EXPECT_EQ(seen["requestKind"]["version"], "v1");
  EXPECT_EQ(made->body["spec"]["devices"]["requests"].item(0)["exactly"]["count"].integer(), 3);

  const Reply old = create_object(server, R"({apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaim,
      metadata: {namespace: default, name: old}, spec: {devices: {requests: [{name: r, deviceClassName: gpu}]}}})");
  ASSERT_EQ(refusal_in(old), "accepted");
  EXPECT_EQ(seen["requestKind"]["version"], "v1beta1");
  EXPECT_EQ(old->body["spec"]["devices"]["requests"].item(0)["count"].integer(), 3);
  EXPECT_THAT(old->warnings, ElementsAre(HasSubstr("deprecated in v1.35+, unavailable in v1.38+")));
}

TEST(Releases, DropFieldsWhoseGatesAreOff) {
  constexpr std::string_view kDevice =
      "devices: [{name: a, nodeAllocatableResourceMappings: {cpu: {allocationMultiplier: 2}}}]";
  const auto mapping_after = [&](const Features& features) {
    return create_slice(features, kDevice)->body["spec"]["devices"].item(0)["nodeAllocatableResourceMappings"];
  };
  EXPECT_TRUE(mapping_after(release(36)).is_null());
  EXPECT_FALSE(mapping_after(release(36, {"DRANodeAllocatableResources"})).is_null());
  EXPECT_THAT(create_slice(release(37, {"DRANodeAllocatableResources"}), kDevice)->warnings,
              Contains(HasSubstr("unknown field")));
  EXPECT_FALSE(create_slice(release(37), "skipNodeOperations: ['*']")->body["spec"].has("skipNodeOperations"));
}

TEST(Releases, ReportPodFeaturesThatAreOnButNotModelled) {
  for (const int minor : {34, 35}) {
    TestServer server(release(minor));
    ASSERT_TRUE(
        create_object(server, "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: default, name: default}}"));
    ASSERT_TRUE(
        create_pod(server, "default", "p", "hostnameOverride: other, volumes: [{name: v, image: {reference: x}}]"));
    EXPECT_EQ(server.not_modelled.size(), minor == 34 ? 0U : 2U);
  }
}

TEST(Releases, ValidateSlicesByTheirOwnRules) {
  const Features lists = release(36, {"DRAListTypeAttributes", "DRANodeAllocatableResources"});
  const Features newest = release(37, {"DRANodeAllocatableResources"});
  std::vector<std::string> many;
  for (int index = 0; index < 65; ++index)
    many.push_back(fmt::format("{{name: d{}, taints: [{{key: k, effect: None}}]}}", index));
  const std::vector<std::string> zeros(49, "0");
  const struct {
    Features features;
    std::string devices;
    std::string_view answer;
  } cases[] = {
      {release(34, {"DRADeviceTaints"}), many.front(), "Unsupported value: \"None\""},
      {lists, many.front(), "accepted"},
      {lists, join(many, ", "), "must have at most 64 items"},
      {lists, "{name: a, attributes: {v: {versions: [1.0.0, two]}}}", "attributes[v].versions[1]: Invalid value"},
      {lists, "{name: a, attributes: {v: {ints: [" + join(zeros, ", ") + "]}}}", "must not exceed 48"},
      {release(36), "{name: a, attributes: {v: {ints: [1]}}}", "exactly one value must be specified"},
      {lists, "{name: a, nodeAllocatableResourceMappings: {cpu: {capacityKey: cores}}}", "capacityKey: Not found"},
      {lists, "{name: a, nodeAllocatableResourceMappings: {a.com/b: {allocationMultiplier: 1}}}", "node allocatable"},
      {newest, "{name: a, nodeAllocatableResources: {cpu: {mapping: {deviceMultiplier: 0}}}}", "must be positive"},
      {newest, "{name: a, nodeAllocatableResources: {memory: {overhead: {}}}}", "at least one of perPod"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(refusal_in(create_slice(each.features, "devices: [" + each.devices + "]")), HasSubstr(each.answer));
}

TEST(Releases, TakeLaterListFunctionsInSelectors) {
  const auto answer = [](const Features& features, std::string_view expression) {
    TestServer server(features);
    return refusal_in(
        create_object(server, fmt::format("{{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {{name: c}}, "
                                          "spec: {{selectors: [{{cel: {{expression: \"{}\"}}}}]}}}}",
                                          expression)));
  };
  EXPECT_THAT(answer(release(34), "[2, 1].sort()[0] == 1"), HasSubstr("undeclared reference to 'sort'"));
  EXPECT_EQ(answer(release(35), "[2, 1].sort()[0] == 1"), "accepted");
  EXPECT_THAT(answer(release(36), "device.attributes['d'].a.includes(1)"), HasSubstr("undeclared reference"));
  EXPECT_EQ(answer(release(36, {"DRAListTypeAttributes"}), "device.attributes['d'].a.exists(x, x == 1)"), "accepted");
}

TEST(Releases, ValidatePodGroups) {
  TestServer server(release(36, {"GenericWorkload"}));
  const auto create_group = [&](const std::string& spec) {
    return create_object(server,
                         "{apiVersion: scheduling.k8s.io/v1alpha2, kind: PodGroup, "
                         "metadata: {namespace: default, name: g}, spec: {" +
                             spec + "}}");
  };
  const std::string of_workload =
      "schedulingPolicy: {gang: {minCount: 2}}, resourceClaims: [{name: c, resourceClaimName: c}], "
      "podGroupTemplateRef: {workload: {workloadName: w, podGroupTemplateName: t}}";
  EXPECT_THAT(refusal_in(create_group("")), HasSubstr("must specify one of: `basic`, `gang`"));
  EXPECT_THAT(refusal_in(create_group("schedulingPolicy: {gang: {}}")), HasSubstr("minCount: Required value"));
  EXPECT_THAT(refusal_in(create_group(of_workload)), HasSubstr("Workload \"w\" not found"));
  ASSERT_TRUE(create_object(server, R"({apiVersion: scheduling.k8s.io/v1alpha2, kind: Workload,
      metadata: {namespace: default, name: w}, spec: {podGroupTemplates: [{name: t, schedulingPolicy: {basic: {}}}]}})"));

  Reply made = create_group(of_workload);
  ASSERT_EQ(refusal_in(made), "accepted");
  EXPECT_FALSE(made->body["spec"].has("resourceClaims"));
  made->body.set_at({"spec", "schedulingPolicy", "gang", "minCount"}, 3);
  EXPECT_THAT(refusal_in(write_object(server, kube::Verb::Update, made->body)), HasSubstr("field is immutable"));
}

class GranularClaimStatus : public testing::Test {
 protected:
  GranularClaimStatus() {
    EXPECT_TRUE(create_object(
        server_, R"({apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}, rules: [
        {apiGroups: [resource.k8s.io], resources: [resourceclaims/status], verbs: [patch]},
        {apiGroups: [resource.k8s.io], resources: [resourceclaims/driver], verbs: ['associated-node:patch'], resourceNames: [own]}]})"));
    EXPECT_TRUE(create_object(
        server_, R"({apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: r},
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: r},
        subjects: [{kind: ServiceAccount, namespace: default, name: driver}]})"));
    Json claim = create_object(server_, R"({apiVersion: resource.k8s.io/v1, kind: ResourceClaim,
        metadata: {namespace: default, name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}})")
                     ->body;
    claim.set_at({"status", "allocation"}, *parse_yaml(R"(devices: {results: [
        {request: r, driver: own, pool: p, device: d}, {request: r, driver: other, pool: p, device: d}]})"));
    claim.set_at({"status", "allocation", "nodeSelector"}, kube::selector_for_node("here"));
    EXPECT_TRUE(write_object(server_, kube::Verb::Update, claim, "status"));
  }

  std::string patch_from(const std::string& node, std::string_view status) {
    kube::User user = kube::User::service_account("default", "driver");
    user.extra.set("authentication.kubernetes.io/node-name", Json::list({node}));
    return refusal_in(server_.send({.verb = kube::Verb::Patch,
                                    .resource = kube::kResourceClaims,
                                    .key = {"default", "c"},
                                    .subresource = "status",
                                    .body = Json().set("status", *parse_yaml(status))},
                                   user));
  }

  TestServer server_{release(36)};
};

TEST_F(GranularClaimStatus, LetsADriverReportOnlyItsOwnDevicesOnItsOwnNode) {
  constexpr std::string_view kOwn = "devices: [{driver: own, pool: p, device: d}]";
  EXPECT_THAT(patch_from("there", kOwn),
              HasSubstr(R"(resource="resourceclaims/driver", verb="[arbitrary-node:patch]")"));
  EXPECT_THAT(patch_from("here", "devices: [{driver: other, pool: p, device: d}]"),
              HasSubstr("\"other\" is forbidden"));
  EXPECT_EQ(patch_from("here", kOwn), "accepted");
  EXPECT_THAT(patch_from("here", "reservedFor: [{resource: pods, name: p, uid: u}]"),
              HasSubstr("resourceclaims/binding"));
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
