#include <gmock/gmock.h>

#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/informer.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::ElementsAre;

const std::string kWatcherMay = R"(
  - apply:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: all}
      roleRef: {kind: ClusterRole, name: cluster-admin}
      subjects: [{kind: ServiceAccount, name: default}])";
const std::string kWatcherRuns = R"(
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: main, image: watcher}]}}
  - wait: 5s)";
const std::string kWatcherProgram = "\nprograms: {watcher: {builtin: watcher}}\nsteps:";

std::string set_note(const std::string& name, const std::string& text) {
  return "\n  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: " + name +
         ", labels: {note: ''}}, data: {text: " + text + "}}";
}

Task<int> follow_notes(Process& process, std::vector<std::string>& seen) {
  kube::Informer notes(process.executor, process.api, kube::kConfigMaps, "default", {.labels = "note"});
  notes.on_change([&seen](const kube::Object& /*before*/, const kube::Object& after) {
    seen.push_back(after ? after.json()["data"]["text"].str() : "gone");
  });
  co_await process.stopping.wait();
  co_return 0;
}

/// Lists as client-go's informers do at their start, then watches from that list's version.
Task<int> follow_from_any_version(Process& process, std::vector<std::string>& seen) {
  kube::Request request{.verb = kube::Verb::List,
                        .resource = kube::kConfigMaps,
                        .key = {"default", ""},
                        .selection = {.labels = "note"},
                        .resource_version = "0"};
  const kube::ApiResult<kube::Response> listed = co_await process.api.send(request);
  const Time began = process.executor.now();
  seen.push_back("listed " + listed->body["items"].item(0)["data"]["text"].str());
  request.verb = kube::Verb::Watch;
  request.resource_version = listed->body["metadata"]["resourceVersion"].str();
  const Subscription watch = process.api.watch(request, [&](const kube::WatchEvent& event) {
    seen.push_back(event.object.json()["data"]["text"].str() +
                   (process.executor.now() - began > 1900ms ? " late" : ""));
  });
  co_await process.stopping.wait();
  co_return 0;
}

std::vector<std::string> seen_by(Task<int> (*watcher)(Process&, std::vector<std::string>&), const std::string& steps) {
  std::vector<std::string> seen;
  const auto systems = system_of("watcher", [&](Process& process) { return watcher(process, seen); });
  EXPECT_EQ(failure_of(kWatcherProgram + kWatcherMay + steps, systems), "");
  return seen;
}

TEST(ApiLink, TracesARefusedWatchWithTheServersAnswer) {
  std::vector<std::string> seen;
  std::vector<int> codes;
  const auto observer = [&codes](const TraceEntry& entry) {
    const auto* served = entry.as<RequestServed>();
    if (served != nullptr && entry.component.is_container() && served->request->verb == kube::Verb::Watch)
      codes.push_back(served->code);
  };
  const std::string may_only_list = R"(
  - apply:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: list}
        rules: [{apiGroups: [""], resources: [configmaps], verbs: [list]}]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: list}
        roleRef: {kind: Role, name: list}
        subjects: [{kind: ServiceAccount, name: default}])";
  play_text(kWatcherProgram + may_only_list + kWatcherRuns,
            system_of("watcher", [&](Process& process) { return follow_from_any_version(process, seen); }),
            {.observer = observer});
  EXPECT_THAT(codes, ElementsAre(403));
}

TEST(ApiLink, ACutWatchNeverSeesTheChangesInBetween) {
  const std::string changes = set_note("a", "one") + set_note("a", "two") + set_note("a", "three");
  EXPECT_THAT(seen_by(follow_notes, kWatcherRuns + changes), ElementsAre("one", "two", "three"));
  EXPECT_THAT(seen_by(follow_notes, kWatcherRuns + "\n  - fault: {watch: watcher, cut: true, delay: 5s}" + changes),
              ElementsAre("three"));
}

TEST(ApiLink, AFaultCanBeAimedAtOneObject) {
  const std::string fault = "\n  - fault: {watch: watcher, object: default/b*, cut: true, delay: 5s}";
  EXPECT_THAT(seen_by(follow_notes, kWatcherRuns + fault + set_note("a", "one") + set_note("a", "two") +
                                        set_note("bee", "three") + set_note("bee", "four")),
              ElementsAre("one", "two", "four"));
}

TEST(ApiLink, AListThatAcceptsAnyVersionCanBeBehind) {
  const std::string steps = set_note("a", "one") + set_note("a", "two") + set_note("a", "three") +
                            "\n  - fault: {watch: watcher, resource: configmaps, behind: 2, delay: 2s}" + kWatcherRuns;
  EXPECT_THAT(seen_by(follow_from_any_version, steps), ElementsAre("listed one", "two late", "three late"));
}

TEST(ComponentId, ReadsWhatItWrites) {
  using Kind = ComponentId::Kind;
  for (const ComponentId& id :
       {ComponentId::of_node("n1"), ComponentId::of_kubelet("n1"), ComponentId::of_admission("scc"),
        ComponentId::of_plugin(Kind::Driver, "gpu.example.com", ""),
        ComponentId::of_plugin(Kind::DevicePlugin, "example.com/fpga", "n1"),
        ComponentId::of_container({"team", "pod"}, "main"), ComponentId("scheduler")}) {
    const ComponentId read(id.str());
    EXPECT_EQ(std::tuple(read.kind(), read.name(), read.node(), read.pod()),
              std::tuple(id.kind(), id.name(), id.node(), id.pod()))
        << id.str();
  }
  EXPECT_TRUE(ComponentId("driver/gpu@n1").answers_to("driver/gpu"));
  EXPECT_FALSE(ComponentId("kubelet/n10").answers_to("kubelet/n1"));
  EXPECT_FALSE(ComponentId("container/too/short").is_container());
}

}  // namespace
}  // namespace fauxlet::sim
