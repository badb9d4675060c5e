#include "sim/chaos/end_states.hpp"

#include <gmock/gmock.h>

#include "fauxlet/core/yaml.hpp"
#include "sim/views/storage_outcome.hpp"
#include "sim/world/cluster.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::ElementsAre;

Fact fact_of(std::string kind, std::string name, std::string_view yaml) {
  return {std::move(kind), std::move(name), std::string(yaml), *parse_yaml(yaml)};
}

std::vector<Fact> end_of(std::vector<Fact> facts) {
  std::ranges::sort(facts);
  return facts;
}

TEST(EndStates, LeavesOutOnlyTheFieldsThatVaryWithoutFaults) {
  EndStates states({});
  states.add({fact_of("Site", "default/a", "{status: {token: x, ready: 1}}")});
  states.add({fact_of("Site", "default/a", "{status: {token: z, ready: 1}}")});
  EXPECT_THAT(states.varying(), ElementsAre("Site default/a status.token"));
  EXPECT_TRUE(states.compare({fact_of("Site", "default/a", "{status: {token: w, ready: 1}}")}).empty());
  EXPECT_THAT(states.compare({fact_of("Site", "default/a", "{status: {token: w, ready: 0}}")}).lines,
              ElementsAre("~ Site default/a: status.ready is 0, not 1"));
}

TEST(EndStates, LearnsNamesThatAProgramMakesUpAndStillCountsTheirObjects) {
  EndStates states({});
  states.add({fact_of("Secret", "default/key-ab12", "{type: Opaque}")});
  states.add({fact_of("Secret", "default/key-77f0", "{type: Opaque}")});
  const Fact third = fact_of("Secret", "default/key-0000", "{type: Opaque}");
  EXPECT_TRUE(states.compare({third}).empty());
  EXPECT_THAT(states.compare(end_of({third, fact_of("Secret", "default/key-1111", "{type: Opaque}")})).lines,
              ElementsAre("+ Secret default/key-*: 2 in place of 1"));
}

TEST(EndStates, LeavesOutWhatTheScenarioNames) {
  EndStates states({{"Site", "*", "status.conditions"}, {"ConfigMap", "log-*", ""}});
  states.add({fact_of("Site", "default/a", "{status: {conditions: [{type: Ready, reason: New}], ready: 1}}")});
  const Fact log = fact_of("ConfigMap", "default/log-1", "{}");
  const auto site = [](std::string_view yaml) { return fact_of("Site", "default/a", yaml); };
  EXPECT_TRUE(
      states.compare(end_of({log, site("{status: {conditions: [{type: Ready, reason: Old}], ready: 1}}")})).empty());
  EXPECT_FALSE(states.compare(end_of({log, site("{status: {ready: 2}}")})).empty());
}

TEST(EndStates, ShowsWhereLongValuesDiffer) {
  const auto config = [](std::string_view last) {
    return fact_of("ConfigMap", "default/a", "{text: " + std::string(200, 'x') + std::string(last) + "}");
  };
  EndStates states({});
  states.add({config("on")});
  const std::string lead = "..." + std::string(29, 'x');
  EXPECT_THAT(states.compare({config("off")}).lines,
              ElementsAre("~ ConfigMap default/a: text is " + lead + "off\", not " + lead + "on\""));
}

/// How the end differs if these steps are played on a node with a CSI driver that has not been started.
std::vector<std::string> difference_between(std::string_view usual_steps, std::string_view other_steps) {
  const auto end_after = [](std::string_view steps) {
    std::vector<Fact> end;
    const std::string body = R"(
cluster: {nodes: [{name: n1, labels: {rack: a}}]}
csiDrivers: [{name: disk.example.com, running: false}]
steps: )";
    const PlayOptions options{.inspect = [&](Cluster& cluster) { end = outcome_of(cluster); }};
    EXPECT_TRUE(play_text(body + std::string(steps), {}, options).passed());
    return end;
  };
  EndStates states({});
  states.add(end_after(usual_steps));
  return states.compare(end_after(other_steps)).lines;
}

TEST(EndStates, NamesTheLabelThatDiffersEvenIfItHasNoValue) {
  EXPECT_THAT(difference_between(
                  "[]", "[patch: {kind: Node, metadata: {name: n1, labels: {example.com/ready: '', rack: null}}}]"),
              ElementsAre(R"(~ Node n1: labels.example.com/ready is "", not absent)",
                          R"(~ Node n1: labels.rack is absent, not "a")"));
}

TEST(EndStates, LeavesOutAUidInAKey) {
  const auto marked_by = [](const std::string& uid) {
    const std::string mark = "{example.com/done-" + uid + "-0000-4000-8000-000000000000: x}";
    return "[patch: {kind: Node, metadata: {name: n1, labels: " + mark + ", annotations: " + mark + "}}]";
  };
  EXPECT_THAT(difference_between(marked_by("aaaaaaaa"), marked_by("bbbbbbbb")), testing::IsEmpty());
  EXPECT_THAT(difference_between(marked_by("aaaaaaaa"), "[]"), testing::SizeIs(2));
}

TEST(EndStates, CountsATopologyLabelOnlyWhileItsDriverIsThere) {
  EXPECT_THAT(difference_between("[start: driver/disk.example.com, wait: 1m, stop: driver/disk.example.com]", "[]"),
              testing::IsEmpty());
  EXPECT_THAT(difference_between("[start: driver/disk.example.com]", "[]"),
              ElementsAre(R"(~ Node n1: labels.disk.example.com/node is absent, not "n1")"));
}

TEST(EndStates, TakesNoSocketThatWasLeftBehindForItsDriver) {
  const auto inspect = [](Cluster& cluster) {
    const kube::Object node = cluster.objects().peek(kube::kNodes, {"", "n1"});
    EXPECT_FALSE(is_abandoned_topology_label(cluster, node, "disk.example.com/node"));
    ASSERT_TRUE(cluster.crash(ComponentId("driver/disk.example.com")));
    EXPECT_TRUE(cluster.history().registered("n1", "disk.example.com"));
    EXPECT_TRUE(is_abandoned_topology_label(cluster, node, "disk.example.com/node"));
  };
  const std::string body =
      "\ncluster: {nodes: [{name: n1}]}\ncsiDrivers: [{name: disk.example.com}]\nsteps: [wait: 1m]";
  EXPECT_TRUE(play_text(body, {}, {.inspect = inspect}).passed());
}

TEST(EndStates, TakesEitherRivalButNeverLearnsThatAPodNeedNotRun) {
  const auto pods = [](std::string_view a, std::string_view b) {
    return end_of({fact_of("Pod", "default/a", a), fact_of("Pod", "default/b", b)});
  };
  EndStates states({});
  states.add(pods("{phase: Running}", "{phase: Pending}"));
  EXPECT_TRUE(states.compare(pods("{phase: Pending}", "{phase: Running}")).empty());
  states.add(pods("{phase: Running}", "{phase: Running}"));
  EXPECT_FALSE(states.compare(pods("{phase: Running}", "{phase: Failed}")).empty());
}

}  // namespace
}  // namespace fauxlet::sim
