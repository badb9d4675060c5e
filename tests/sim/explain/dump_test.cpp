#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "fauxlet/core/yaml.hpp"
#include "sim/explain/selectors.hpp"
#include "sim/import/import.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {
namespace {

/// A pod whose only matching device another claim holds, in the oldest API that a dump may have.
std::vector<Json> beta_objects() {
  const Json list = *parse_yaml(R"(
- apiVersion: v1
  kind: Pod
  metadata: {name: p, namespace: ml, uid: u1, annotations: {note: "hunter2 }{ é"}}
  spec:
    fieldFromTheFuture: {a: 1}
    resourceClaims: [{name: c, resourceClaimName: c}]
    containers:
      - name: main
        image: app
        args: [--password=hunter2]
        env: [{name: TOKEN, value: hunter2}, {name: KEY, valueFrom: {secretKeyRef: {name: hunter2, key: k}}}]
        resources: {claims: [{name: c}]}
- {apiVersion: v1, kind: Secret, metadata: {name: hunter2, namespace: ml}, stringData: {k: hunter2}}
- apiVersion: resource.k8s.io/v1beta1
  kind: ResourceClaim
  metadata: {name: c, namespace: ml}
  spec:
    devices:
      requests:
        - {name: r, deviceClassName: gpu, selectors: [{cel: {expression: "device.attributes['gpu.io'].big"}}]}
- apiVersion: resource.k8s.io/v1beta2
  kind: ResourceClaim
  metadata: {name: held, namespace: other}
  spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, fieldFromTheFuture: 1}}]}}
  status: {allocation: {devices: {results: [{request: r, driver: gpu.io, pool: n1, device: d0}]}}}
- {apiVersion: resource.k8s.io/v1beta1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
- apiVersion: resource.k8s.io/v1beta1
  kind: ResourceSlice
  metadata: {name: s}
  spec:
    driver: gpu.io
    nodeName: n1
    pool: {name: n1, generation: 1, resourceSliceCount: 1}
    devices: [{name: d0, basic: {attributes: {big: {bool: true}}}}]
- {apiVersion: longhorn.io/v1beta2, kind: Node, metadata: {name: n9}}
)");
  return {list.items().begin(), list.items().end()};
}

template <class Write>
std::string each_object(Write write) {
  std::string text;
  for (const Json& object : beta_objects()) text += write(object);
  return text;
}

/// Of a text whose letters are all below U+0800.
std::string as_utf16(std::string_view text, bool little) {
  std::string wide = little ? "\xFF\xFE" : "\xFE\xFF";
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned point = static_cast<unsigned char>(text[at]);
    if (point >= 0xC0) point = (point & 0x1F) << 6 | (static_cast<unsigned char>(text[++at]) & 0x3F);
    wide += {static_cast<char>(little ? point : point >> 8), static_cast<char>(little ? point >> 8 : point)};
  }
  return wide;
}

std::string complaint_about(const std::string& text, const std::string& reference = "pod/p") {
  try {
    pod_named(dump_from(text), reference);
    return "";
  } catch (const InputError& error) {
    return reports::to_text(error.place) + ": " + error.message;
  }
}

TEST(Dump, IsReadInEveryFormThatPeopleSend) {
  const auto in_list = [](const Json& object) {
    return Json::map({{"apiVersion", "v1"}, {"kind", "List"}, {"items", Json::list({object})}});
  };
  const std::string documents = each_object([](const Json& object) { return "---\n" + to_yaml(object); });
  const std::string appended_json = each_object([](const Json& object) { return object.dump(4) + "\r\n"; });
  const std::string typed_lists = each_object([&](Json object) {
    const Json api_version = object["apiVersion"];
    const std::string kind = object["kind"].str() + "List";
    object.erase("apiVersion");
    object.erase("kind");
    return in_list(object).set("apiVersion", api_version).set("kind", kind).dump();
  });
  for (const std::string& text :
       {documents, replace_all(documents, "\n", "\r\n"), "\xEF\xBB\xBF" + documents, as_utf16(documents, true),
        as_utf16(appended_json, true), as_utf16(appended_json, false), appended_json, typed_lists,
        "```yaml\n" + documents + "```\n", Json(beta_objects()).dump(),
        each_object([&](const Json& object) { return to_yaml(in_list(object)); })}) {
    const Evidence evidence = dump_from(text);
    EXPECT_EQ(tell(evidence, "p").codes, Codes{"devices-in-use"}) << text;
    EXPECT_EQ(pod_named(evidence, "pod/ml/p").annotations()["note"], "hunter2 }{ é");
    EXPECT_FALSE(evidence.covers(kube::kNodes));
  }
}

TEST(Dump, ThatIsNoneSaysWhatIsWrong) {
  const std::string twins =
      "[{kind: Pod, metadata: {name: p, namespace: a}}, {kind: Pod, metadata: {name: p, namespace: b}}]";
  EXPECT_THAT(complaint_about("NAME READY\np 0/1\n"), testing::HasSubstr("no Kubernetes object"));
  EXPECT_THAT(complaint_about("apiVersion: v1\nitems:\n- kind: Pod\n"), testing::HasSubstr("cut short"));
  EXPECT_THAT(complaint_about("kind: Pod\nmetadata: {name: [\n"), testing::StartsWith("dump.yaml:3"));
  EXPECT_THAT(complaint_about("kind: Pod\n"), testing::HasSubstr("no metadata.name"));
  EXPECT_THAT(complaint_about("apiVersion: v1\nkind: Pod.\n"), testing::HasSubstr("not the name of a kind"));
  EXPECT_THAT(complaint_about(twins), testing::HasSubstr("any of pod/a/p, pod/b/p"));
  EXPECT_THAT(complaint_about(twins, "pod/a/q"), testing::HasSubstr("nearest is pod/a/p"));
  EXPECT_THAT(complaint_about(twins, "p"), testing::HasSubstr("write pod/NAME"));
}

TEST(Dump, WithoutAKindNamesTheCommandUnlessAnEmptyListCoversIt) {
  const std::string text =
      each_object([](const Json& object) { return object["kind"] == "ResourceSlice" ? "" : object.dump(); });
  const Told told = tell(dump_from(text), "p");
  EXPECT_EQ(told.codes, Codes());
  EXPECT_THAT(told.text, testing::HasSubstr("see: kubectl get resourceslices -A -o yaml"));
  EXPECT_EQ(tell(dump_from(text + R"({"kind": "ResourceSliceList", "items": []})"), "p").codes, Codes{"no-slices"});
}

/// A pod on a node, with its claim allocated and reserved.
std::string bound_pod(std::string_view waiting) {
  return fmt::format(R"(
- kind: Pod
  metadata: {{name: p, uid: u1}}
  spec:
    nodeName: n1
    resourceClaims: [{{name: c, resourceClaimName: c}}]
    containers: [{{name: main, resources: {{claims: [{{name: c}}]}}}}]
  status: {{containerStatuses: [{{name: main, state: {{waiting: {{{}}}}}}}]}}
- kind: ResourceClaim
  metadata: {{name: c}}
  status:
    allocation: {{devices: {{results: [{{request: r, driver: gpu.io, pool: n1, device: d0}}]}}}}
    reservedFor: [{{resource: pods, name: p, uid: u1}}]
)",
                     waiting);
}

std::string new_style_event(std::string_view uid, int second, std::string_view reason) {
  return fmt::format(R"(
- apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {{name: p.{1}}}
  regarding: {{kind: Pod, name: p, namespace: default, uid: {0}}}
  deprecatedLastTimestamp: "2025-01-01T00:00:0{1}Z"
  reason: {2}
  note: DRA driver gpu.io is not registered
)",
                     uid, second, reason);
}

TEST(Dump, CountsOnlyEventsThatStillHold) {
  const std::string failed = "FailedPrepareDynamicResources";
  const auto codes = [](const std::string& events) {
    return tell(dump_from(bound_pod("reason: ContainerCreating") + events), "p").codes;
  };
  EXPECT_EQ(codes(new_style_event("u1", 1, failed)), Codes{"driver-not-registered"});
  EXPECT_EQ(codes(new_style_event("u1", 2, failed) + new_style_event("u1", 1, "Started")),
            Codes{"driver-not-registered"});
  EXPECT_EQ(codes(new_style_event("u1", 1, failed) + new_style_event("u1", 2, "Pulling")), Codes());
  EXPECT_EQ(codes(new_style_event("earlier", 1, failed)), Codes());
}

TEST(Dump, LearnsFromTheNodesCdiDirectory) {
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / fmt::format("fauxlet-cdi-{}", getpid());
  std::filesystem::create_directories(folder);
  Evidence evidence =
      dump_from(bound_pod("reason: CreateContainerError, message: 'unresolvable CDI devices gpu.io/gpu=d0'"));
  EXPECT_THAT(tell(evidence, "p").text, testing::HasSubstr("add --cdi-dir"));
  const auto codes_with = [&](const std::string& file, std::string_view edits) {
    std::ofstream(folder / file) << "{cdiVersion: 0.8.0, kind: gpu.io/gpu, devices: [{name: d0, containerEdits: "
                                 << edits << "}]}";
    evidence.set_node_facts(std::make_unique<CdiDirectories>(std::vector{folder.string()}));
    return tell(evidence, "p").codes;
  };
  EXPECT_EQ(codes_with("a.yaml", "{}"), Codes{"cdi-spec-invalid"});
  EXPECT_EQ(codes_with("a.yaml", "{env: [A=b]}"), Codes{"cdi-spec-not-loaded"});
  EXPECT_EQ(codes_with("b.yaml", "{env: [A=b]}"), Codes{"cdi-spec-conflict"});
  std::filesystem::remove_all(folder);
}

TEST(Import, LeavesSecretsAndUnknownFieldsBehind) {
  const Evidence evidence = dump_from(Json(beta_objects()).dump());
  const std::string text = importing::scenario_for(evidence, pod_named(evidence, "pod/p"));
  EXPECT_THAT(text, testing::HasSubstr(R"({name: TOKEN, value: ""})"));
  EXPECT_THAT(text, testing::Not(testing::AnyOf(testing::HasSubstr("hunter2"), testing::HasSubstr("Future"))));
  EXPECT_EQ(ending_of(read_scenario(Field::parse("imported.yaml", text).at(0), shipped_systems()), "p").told.codes,
            Codes{"devices-in-use"});
}

TEST(Selectors, SplitOnlyAtTheirOutermostConjunction) {
  EXPECT_THAT(conjuncts_of("a && (b && c) && d == 'x && \\' y'"),
              testing::ElementsAre("a", "(b && c)", "d == 'x && \\' y'"));
  EXPECT_THAT(conjuncts_of("a && b || c"), testing::ElementsAre("a && b || c"));
  EXPECT_THAT(conjuncts_of("a && b ? c : d"), testing::ElementsAre("a && b ? c : d"));
}

}  // namespace
}  // namespace fauxlet::sim::explain
