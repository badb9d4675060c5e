#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "sim/scenario/finder.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

std::string refusal_of(const std::string& line) {
  try {
    scenario_from("\n" + line + (line.starts_with("steps") ? "" : "\nsteps: []"), {});
  } catch (const InputError& error) {
    return reports::to_text(error.place) + ": " + error.message;
  }
  return "accepted";
}

TEST(Reading, RefusesFaultsWithTheirPlaceAndTheNearestValidWord) {
  const std::pair<const char*, const char*> cases[] = {
      {"drviers: []", R"(3:1: unknown key "drviers"; did you mean "drivers"?)"},
      {"cluster: {kubernetes: 1.34}", "3:23: kubernetes must be a string, not the number 1.34; put it in quotes"},
      {"cluster: {kubernetes: '1.20'}", R"(3:23: Kubernetes "1.20" is not modelled)"},
      {"cluster: {featureGates: {DRADeviceTaint: true}}",
       "3:26: the feature gate DRADeviceTaint is not modelled; the nearest that is: DRADeviceTaints"},
      {"cluster: {nodes: 99999999}", "3:18: nodes must be from 0 to 10000"},
      {"cluster: {nodes: [{name: a}, {name: a}]}", "3:30: there are two nodes called a"},
      {"cluster: {nodes: [{name: a, files: {etc/x: ''}}]}", R"(3:37: "etc/x" is not the absolute path)"},
      {"drivers: [{name: d, nodes: [n2]}]", R"(3:29: unknown node "n2"; did you mean "n1"?)"},
      {"drivers: [{name: d, devices: [{nmae: x}]}]", R"(3:32: unknown key "nmae"; did you mean "name"?)"},
      {"drivers: [{name: d, cdiDevices: ['a/b={devise}']}]",
       R"(3:34: unknown placeholder "{devise}"; did you mean "{device}"?)"},
      {"programs: {app: {exec: /no/driver}}", "3:24: /no/driver: no such file or directory"},
      {"programs: {app: {exec: /etc/passwd}}", "3:24: /etc/passwd is not executable"},
      {"programs: {app: {exec: /bin/sh, host: true}}", "3:17: a program has one of builtin, exec, host and exits"},
      {"programs: {app: {host: false}}", "3:24: host can only be true"},
      {"programs: {app: {builtin: a, env: {A: b}}}", "3:30: env goes with exec or host, not with builtin"},
      {"programs: {app: {host: true, mounts: {data: /usr}}}", "3:39: \"data\" is not the absolute path"},
      {"programs: {app: {host: true, mounts: {/data: /no/data}}}", "3:46: /no/data: no such file or directory"},
      {"violates: [no-leak]", R"(3:12: unknown value "no-leak"; did you mean "no-leaks"?)"},
      {"steps: [{expcet: {}}]", R"(3:10: unknown key "expcet"; did you mean "expect"?)"},
      {"steps: [{expect: {pod: {name: a}}}]", "3:19: there is no view pod; write object: {kind: Pod}"},
      {"steps: [{expect: {events: {}}}]", R"(3:19: unknown key "events"; did you mean "event"?)"},
      {"steps: [{wait: 1s, stop: scheduler}]", "3:20: a step has one verb"},
      {"steps: [{wait: 5}]", "3:16: wait must be a duration"},
      {"steps: [{wait: 1s, count: 1}]", "3:20: count goes with until"},
      {"steps: [{stop: kubelet/n2}]", R"(3:16: unknown component "kubelet/n2"; did you mean "kubelet/n1"?)"},
      {"steps: [{delete: pdo/x}]", R"(3:18: unknown kind "pdo"; did you mean "Pod"?)"},
      {"steps: [{delete: x}]", R"(3:18: "x" names no object)"},
      {"steps: [{apply: nowhere.yaml}]", "3:17: there is no file or folder nowhere.yaml"},
      {"steps: [{apply: {apiVersion: v1, kind: DaemonSet}}]",
       "3:40: v1 has no kind DaemonSet; did you mean the apiVersion apps/v1?"},
      {"steps: [{apply: {apiVersion: v1, kind: Pod, spce: {}}}]", R"(3:45: unknown key "spce"; did you mean "spec"?)"},
      {"steps: [{fault: {api: scheduler}}]", "3:17: this fault needs either clear: true or one of"},
      {"steps: [{fault: {driver: d, omit: true}}]", R"(3:26: unknown driver "d")"},
      {"steps: [{exit: {pod: '${{ pod/x }}'}}]", "3:22: a reference reads"},
      {"steps: [{expect: {claim: {}, count: 0}}]", "3:30: count belongs beside expect"},
      {"steps: [{expect: {container: {cdiDevice: []}}}]",
       R"(3:31: unknown key "cdiDevice"; did you mean "cdiDevices"?)"},
      {"steps: [{expect: {container: {state: runing}}}]", R"(3:38: unknown value "runing"; did you mean "running"?)"},
      {"steps: [{expect: {container: {env: {SIZE: 64}}}}]", "must be a string, not the integer 64; put it in quotes"},
      {"steps: [{expect: {claim: {name: {$contain: x}}}}]",
       R"(3:34: unknown key "$contain"; did you mean "$contains"?)"},
      {"steps: [{expect: {claim: {name: {$matches: '('}}}}]", "3:44: error parsing regexp"},
      {"steps: [{expect: {object: {kind: Pod, status: {conditions: {$contains: {typ: null}}}}}}]",
       R"(unknown key "typ"; did you mean "type"?)"},
  };
  for (const auto& [line, refusal] : cases) EXPECT_THAT(refusal_of(line), testing::HasSubstr(refusal)) << line;
}

TEST(Reading, ChecksPatternsOfCustomKindsAgainstTheirDefinition) {
  EXPECT_THAT(refusal_of(R"(steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]
  - expect: {object: {kind: Widget, metadata: {name: a}, sise: null}})"),
              testing::HasSubstr(R"(12:58: unknown key "sise"; did you mean "size"?)"));
}

class Folder : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root); }

  std::string write(const std::string& name, std::string_view text) {
    const std::filesystem::path path = std::filesystem::path(root) / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path.string();
  }

  std::string root = testing::TempDir() + "fauxlet test XXXXXX";
};

TEST_F(Folder, PassesOverOtherFilesAndAppliesManifestsBesideTheScenario) {
  write("chart/template.yaml", "name: {{ .Values.name }}");
  write("deep/maps/a.yaml",
        "apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}]");
  write("deep/story.yml",
        "apiVersion: fauxlet/v1\nkind: Scenario\nsteps: [{apply: maps}, {expect: {object: {kind: cm, metadata: {name: "
        "a}}}}]");
  const FoundScenarios found = find_scenarios({root}, {});
  ASSERT_THAT(found.errors, testing::IsEmpty());
  ASSERT_THAT(found.scenarios, testing::ElementsAre(testing::Field(&Scenario::name, "story")));
  EXPECT_TRUE(play(found.scenarios.front(), {}).passed());
}

TEST_F(Folder, ABrokenScenarioANamedManifestAndFindingNothingAreErrors) {
  const std::string manifest = write("only/pod.yaml", "apiVersion: v1\nkind: Pod\n");
  write("broken/a.yaml", "apiVersion: fauxlet/v1\nkind: Scenario\nsteps: [\n");
  const auto says = [](const char* text) { return testing::Field(&InputError::message, testing::HasSubstr(text)); };
  EXPECT_THAT(find_scenarios({root + "/broken", manifest, root + "/only", root + "/absent"}, {}).errors,
              testing::ElementsAre(says("did not find expected"), says("no scenario, which"),
                                   says("no scenario in this folder"), says("no such file")));
}

}  // namespace
}  // namespace fauxlet::sim
