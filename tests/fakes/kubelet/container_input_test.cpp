#include <gmock/gmock.h>

#include "fakes/kubelet/containers/environment.hpp"
#include "fakes/kubelet/containers/image_name.hpp"
#include "fakes/kubelet/containers/volume_content.hpp"
#include "tests/fakes/kubelet/yaml_objects.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

PodInputs sample_inputs() {
  PodInputs around;
  around.pod = object(R"(
    metadata: {name: web, namespace: shop, labels: {app.example.com/tier: gold, zone: east}}
    spec: {containers: [{name: main, resources: {limits: {cpu: 1500m}}}]})");
  around.allocatable = yaml("{cpu: '8', memory: 1Gi}");
  around.data[{DataKind::ConfigMap, "conf"}] = object("{data: {a: '1'}, binaryData: {b: Mg==}}");
  around.data[{DataKind::Secret, "login"}] = object("{data: {user: YWRh}}");
  return around;
}

TEST(Expand, ReplacesOnlyWholeReferencesThatAreDefined) {
  const Variables variables{{"A", "$(B)"}, {"B", "b"}};
  EXPECT_EQ(expand("$(A)$(B)", variables), "$(B)b");
  EXPECT_EQ(expand("$$(B) $$$(B) $$", variables), "$(B) $b $");
  EXPECT_EQ(expand("$B $(C) $() $(B $", variables), "$B $(C) $() $(B $");
}

TEST(Environment, ReadsFieldsAndRoundsResourcesUp) {
  const Json container = yaml(R"(
    resources: {limits: {cpu: 1500m}}
    env:
      - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.example.com/tier']"}}}
      - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
      - {name: NODES_MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
      - {name: NONE, valueFrom: {resourceFieldRef: {resource: requests.memory}}})");
  const Variables expected{{"TIER", "gold"}, {"CORES", "2"}, {"NODES_MIB", "1024"}, {"NONE", "0"}};
  EXPECT_EQ(*environment_of(container, sample_inputs()), expected);
}

TEST(Environment, NamesWhatIsMissing) {
  const auto error = [](std::string_view container) {
    return environment_of(yaml(container), sample_inputs()).error().message;
  };
  EXPECT_EQ(error("envFrom: [{secretRef: {name: conf}}]"), "secret \"conf\" not found");
  EXPECT_EQ(error("env: [{name: X, valueFrom: {configMapKeyRef: {name: conf, key: z}}}]"),
            "couldn't find key z in ConfigMap shop/conf");
}

TEST(VolumeContent, AProjectionJoinsItsSources) {
  const Json volume = yaml(R"(
    projected:
      defaultMode: 0440
      sources:
        - configMap: {name: conf}
        - serviceAccountToken: {path: token}
        - secret: {name: login, optional: true, items: [{key: user, path: auth/user}, {key: absent, path: none}]}
        - downwardAPI:
            items:
              - {path: labels, mode: 0755, fieldRef: {fieldPath: metadata.labels}}
              - {path: cpu, resourceFieldRef: {containerName: main, resource: limits.cpu, divisor: 1m}})");
  const VolumeFiles expected{
      {"a", {"1", 0440}},         {"b", {"2", 0440}},
      {"token", {"bound", 0440}}, {"auth/user", {"ada", 0440}},
      {"cpu", {"1500", 0440}},    {"labels", {"app.example.com/tier=\"gold\"\nzone=\"east\"", 0755}}};
  EXPECT_EQ(*content_of(volume, sample_inputs(), "bound"), expected);
}

TEST(VolumeContent, AMissingKeyIsAnError) {
  const Json volume = yaml("secret: {secretName: login, items: [{key: absent, path: none}]}");
  EXPECT_EQ(content_of(volume, sample_inputs(), "").error().message, "references non-existent secret key: absent");
}

TEST(ImageName, APortIsNoTag) {
  EXPECT_EQ(with_default_tag("registry:5000/app"), "registry:5000/app:latest");
  EXPECT_EQ(with_default_tag("registry:5000/app:1"), "registry:5000/app:1");
  EXPECT_EQ(with_default_tag("app@sha256:00"), "app@sha256:00");
}

TEST(ImageName, OnlyTheRepositoryMustBeLowerCase) {
  for (const char* good : {"app", "Quay.io/a/b-c_d:V1.2", "localhost:5000/app@sha256:00ff"}) {
    EXPECT_TRUE(check_image_name(good)) << good;
  }
  for (const char* bad : {"App", "quay.io/App", "app:", "a//b", "a b", "app:$TAG", "app@", ""}) {
    EXPECT_FALSE(check_image_name(bad)) << bad;
  }
}

}  // namespace
}  // namespace fauxlet::fakes::kubelet
