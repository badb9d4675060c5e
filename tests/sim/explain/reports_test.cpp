#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "fauxlet/core/yaml.hpp"
#include "sim/import/import.hpp"
#include "sim/input/files.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {
namespace {

using testing::HasSubstr;

/// A file in reports/ that is about a pod "app".
struct Report {
  std::string file;
  /// Empty if the pod is stuck for no cause that is known.
  std::string code;
  std::string phrase;
};

void PrintTo(const Report& report, std::ostream* stream) {
  *stream << replace_all(report.file.substr(0, report.file.find('.')), "-", "_");
}

const std::vector<Report> kReports = {
    {"events-without-a-name.md", "cdi-spec-missing", "pod/ci/app (Pending on worker-3)"},
    {"start-error-after-a-table.md", "cdi-spec-missing", "management.example.com/gpu=0"},
    {"error-in-a-sentence.md", "allocate-failed", "the GPU is lost"},
    {"piece-of-a-description.md", "device-plugin-unavailable", "resource example.com/zigbee"},
    {"journal.txt", "driver-not-registered", "its log: Error: open /dev/domain-ctl"},
    {"description-and-syslog.md", "not-reserved", "claim interfaces"},
    {"runtime-log.txt", "cdi-spec-not-loaded", "cdiVersion 0.7.0"},
    {"json-log.txt", "nri-refused", "link eth1 not found"},
    {"unprepare-in-the-log.txt", "unprepare-blocked", "Get gpu.example.com running"},
    {"manifests-and-a-described-slice.md", "no-matching-device", "productName = 'Example A100 80GB'"},
    {"daemon-set-cannot-create.txt", "resource-unavailable", "daemonset/gpu/device-plugin FailedCreate"},
    {"hook-in-a-cut-pod.txt", "hook-failed", "/usr/bin/gpu-hook"},
    {"no-slices-at-all.txt", "no-slices", "First get pod/drivers/gpu-dra-kubelet-plugin-x running"},
    {"claim-and-slice-without-class.txt", "devices-in-use", "held by claim default/first"},
    {"kubelet-cannot-read-the-claim.txt", "prepare-failed", "never asks the driver"},
    {"status-alone.md", "device-plugin-unavailable", "Failed on <node>"},
    {"described-pod-and-claim.txt", "cdi-spec-missing", "does not show which containers name the claim"},
    {"running-before-the-reboot.txt", "cdi-spec-missing", "which empties /var/run/cdi"},
    {"image-pull.txt", "", R"(Failed to pull image "app:2")"},
};

class Reports : public testing::TestWithParam<Report> {};

TEST_P(Reports, AreExplainedAndReproduced) {
  const Report& report = GetParam();
  Reading reading = read_dumps({"tests/sim/explain/reports/" + report.file}, "pod/app");
  assume_classes(reading);
  const Evidence& evidence = reading.evidence;
  const Told told = tell(evidence, "app");
  EXPECT_TRUE(told.stuck) << told.text;
  EXPECT_THAT(told.text, HasSubstr(report.phrase));
  ASSERT_EQ(join(told.codes, ","), report.code) << told.text;
  const auto imported = [&] { return importing::scenario_for(evidence, pod_named(evidence, "pod/app")); };
  if (report.code.empty()) {
    EXPECT_THROW(imported(), InputError);
    return;
  }
  const std::string text = imported();
  SCOPED_TRACE(text);
  EXPECT_EQ(ending_of(read_scenario(Field::parse("imported.yaml", text).at(0), shipped_systems()), "app").told.codes,
            told.codes);
}

INSTANTIATE_TEST_SUITE_P(Explain, Reports, testing::ValuesIn(kReports), testing::PrintToStringParamName());

TEST(CutReport, IsReadOrRefused) {
  int read = 0;
  for (const Report& report : kReports) {
    const std::string text = *read_file("tests/sim/explain/reports/" + report.file);
    for (std::size_t length = 0; length < text.size(); length += 61) {
      for (const std::string& piece : {text.substr(0, length), text.substr(length)}) {
        try {
          Explainer(read_dump_text("piece", piece, "pod/app").evidence).explain_all();
          ++read;
        } catch (const InputError& error) {
          EXPECT_NE(error.message, "");
        }
      }
    }
  }
  EXPECT_GT(read, 100);
}

const std::string kRunningWithoutNaming = R"(apiVersion: v1
kind: Pod
metadata:
  name: app
  uid: u1
  @metadata
spec:
  nodeName: n1
  resourceClaims: [{name: c, resourceClaimName: c}]
  containers:
  - name: main
    @container
status:
  phase: Running
)";

Reading with_gap(std::string_view place, std::string_view gap) {
  const std::string text = replace_all(kRunningWithoutNaming, place, gap);
  return read_dump_text("paste", replace_all(replace_all(text, "@metadata", ""), "@container", ""), "");
}

TEST(CutObject, IsSaidToBeSoAndProvesNothingByWhatItLacks) {
  EXPECT_THAT(with_gap("@container", "").notes, testing::IsEmpty());
  EXPECT_EQ(tell(with_gap("@container", "").evidence, "app").codes, Codes{"claim-not-named"});
  for (const std::string_view gap : {"...", "[...]", "# ...", "<snip>", "…", "resources: ..."}) {
    const Reading reading = with_gap("@container", gap);
    EXPECT_THAT(reading.notes, testing::ElementsAre(HasSubstr("Pod default/app is cut short"))) << gap;
    EXPECT_EQ(tell(reading.evidence, "app").codes, Codes()) << gap;
  }
  const Reading harmless = with_gap("@metadata", "...");
  EXPECT_THAT(harmless.notes, testing::ElementsAre(HasSubstr("in its metadata")));
  EXPECT_EQ(tell(harmless.evidence, "app").codes, Codes{"claim-not-named"});
  EXPECT_THAT(with_gap("@container", "args:\n    - |\n      ...").notes, testing::IsEmpty());
}

TEST(MalformedObject, IsSaidToBeSo) {
  const Reading reading = with_gap("@container", "resources: [claims]");
  EXPECT_THAT(reading.notes, testing::ElementsAre(HasSubstr("Pod default/app is malformed")));
  EXPECT_EQ(tell(reading.evidence, "app").codes, Codes());
  EXPECT_THAT(with_gap("@container", "resourcez: {}").notes,
              testing::ElementsAre(HasSubstr("containers[0].resourcez")));
}

TEST(StuckPod, IsNeverFine) {
  const std::vector<std::pair<std::string, std::string>> states = {
      {"phase: Failed, reason: Evicted, message: low on memory", "low on memory"},
      {"phase: Pending", "holds no error"},
      {"phase: Pending, conditions: [{type: PodScheduled, status: 'False', message: no port is free}]",
       "no port is free"},
      {"phase: Running, conditions: [{type: Ready, status: 'False'}]", "not ready"},
      {"phase: Running, containerStatuses: [{name: main, state: {waiting: {reason: CrashLoopBackOff}}, lastState: "
       "{terminated: {reason: StartError, exitCode: 128, message: 'exec: no such program'}}}]",
       "exec: no such program"},
      // A volume's mount is no matter of devices.
      {R"(phase: Failed, containerStatuses: [{name: main, state: {terminated: {reason: StartError, exitCode: 128,
          message: 'error mounting "/data" to rootfs at "/data": not a directory'}}}])",
       "not a directory"}};
  for (const auto& [status, phrase] : states) {
    const std::string node = contains(status, "PodScheduled") ? "" : "nodeName: n1, ";
    Evidence evidence = dump_from(
        fmt::format("{{kind: Pod, metadata: {{name: app}}, spec: {{{}containers: [{{name: main}}]}}, status: {{{}}}}}",
                    node, status));
    evidence.cover_all_kinds();
    const Told told = tell(evidence, "app");
    EXPECT_TRUE(told.stuck && told.codes.empty()) << told.text;
    EXPECT_THAT(told.text, HasSubstr(phrase));
    EXPECT_EQ(Explainer(evidence).explain_all().unexplained.size(), 1);
  }
}

TEST(GatheredFolder, NamesAndPassesOverWhatCannotBeRead) {
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / fmt::format("fauxlet-gather-{}", getpid());
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  };
  put("namespaces/ml/core/pods.yaml", R"({apiVersion: v1, kind: PodList, items: [{metadata: {name: app, namespace: ml},
      spec: {nodeName: n1, containers: [{name: main}]}, status: {phase: Pending}}]})");
  put("namespaces/ml/core/secrets.yaml", "\tnot: [yaml");
  put("host_service_logs/kubelet_service.log", R"(
E0101 00:00:01.000000 1 manager.go:1] "Failed to prepare dynamic resources" err="NodePrepareResources: rpc error: code = Unknown desc = cold" pod="ml/app"
E0101 00:00:02.000000 1 manager.go:1] "Failed to prepare dynamic resources" err="NodePrepareResources: rpc error: code = Unknown desc = cold" pod="ml/gone"
)");
  std::filesystem::create_symlink("nowhere", folder / "nodes.json");
  const Reading reading = read_dumps({folder.string()}, "");
  std::filesystem::remove_all(folder);
  EXPECT_THAT(reading.notes, testing::ElementsAre(HasSubstr("secrets.yaml"), HasSubstr("nodes.json")));
  EXPECT_EQ(reading.evidence.all(kube::kPods).size(), 1);
  EXPECT_EQ(tell(reading.evidence, "app").codes, Codes{"prepare-failed"});
}

}  // namespace
}  // namespace fauxlet::sim::explain
