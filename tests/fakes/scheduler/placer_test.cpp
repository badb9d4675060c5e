#include "fakes/scheduler/placement/placer.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "tests/fakes/scheduler/objects.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

using testing::HasSubstr;

class Placing : public testing::Test {
 protected:
  void add_nodes(int count) {
    for (int index = 0; index < count; ++index) {
      Json body;
      body.set_at({"metadata", "labels", "zone"}, std::to_string(index % 3));
      cluster_.update_node({}, node_named(fmt::format("n{}", index), body));
    }
  }

  /// The node that a new pod, labelled `app: web`, is placed on; or why there is none.
  std::string schedule(const std::string& spec) {
    Json body = yaml("{metadata: {labels: {app: web}}, spec: " + spec + "}");
    if (!body["spec"].has("containers")) body.edit_at({"spec", "containers"}).push(Json::map());
    const auto pod = std::make_shared<const PodProfile>(object_named(fmt::format("p{}", pods_++), body));
    const Result<Placement, Refusal> outcome = placer_.place({.profile = *pod}, Time());
    if (!outcome) {
      refusal_ = outcome.error();
      return refusal_.message;
    }
    cluster_.place(pod, outcome->node);
    return outcome->node;
  }

  Cluster cluster_;
  Random random_{1};
  Placer placer_{cluster_, random_};
  Refusal refusal_;
  int pods_ = 0;
};

TEST_F(Placing, FindsThePreferredNodeOfALargeCluster) {
  add_nodes(300);
  const std::string prefers_node = R"({affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 1, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n257]}]}}]}}})";
  const std::string prefers_pod = R"({affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}]}}})";
  EXPECT_EQ(schedule(prefers_node), "n257");
  EXPECT_EQ(schedule(prefers_pod), "n257");
}

TEST_F(Placing, FillsALargeClusterToItsLastPlace) {
  add_nodes(120);
  const std::string half_a_node = "{containers: [{resources: {requests: {cpu: 4}}}]}";
  for (int index = 0; index < 240; ++index) ASSERT_THAT(schedule(half_a_node), testing::StartsWith("n"));
  EXPECT_THAT(schedule(half_a_node), HasSubstr("0/120 nodes are available: 120 Insufficient cpu."));
  cluster_.remove("p7");
  EXPECT_THAT(schedule(half_a_node), testing::StartsWith("n"));
}

TEST_F(Placing, PrefersTheLeastAllocatedNode) {
  add_nodes(4);
  std::set<std::string> used;
  for (int index = 0; index < 4; ++index) used.insert(schedule("{containers: [{resources: {requests: {cpu: 1}}}]}"));
  EXPECT_EQ(used.size(), 4);
}

TEST_F(Placing, SoftSpreadEvensOutZones) {
  add_nodes(7);
  std::map<std::string, int> by_zone;
  for (int index = 0; index < 9; ++index) {
    const std::string node = schedule(R"({topologySpreadConstraints: [
        {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}]})");
    ++by_zone[cluster_.node(node)->domain("zone").str()];
  }
  EXPECT_THAT(by_zone, testing::Each(testing::Pair(testing::_, 3)));
}

TEST_F(Placing, PreemptsTheFewestPodsOfTheLowestPriority) {
  add_nodes(2);
  const auto with = [&](int priority, int cpus, const std::string& node) {
    return schedule(
        fmt::format("{{priority: {}, nodeSelector: {{{}}}, containers: [{{resources: {{requests: {{cpu: {}}}}}}}]}}",
                    priority, node.empty() ? "" : "kubernetes.io/hostname: " + node, cpus));
  };
  const auto victims = [&] {
    std::string names;
    for (const kube::Pod& victim : refusal_.nomination.victims) names += " " + victim.name();
    return refusal_.nomination.node + names;
  };
  with(5, 8, "n0");
  with(1, 2, "n1");
  with(2, 2, "n1");
  with(7, 4, "n1");

  EXPECT_THAT(with(1, 1, ""), HasSubstr("2 No preemption victims found"));
  EXPECT_EQ(with(9, 2, ""), "0/2 nodes are available: 2 Insufficient cpu.");
  EXPECT_EQ(victims(), "n1 p1");
  with(9, 4, "");
  EXPECT_EQ(victims(), "n1 p2 p1");
  with(9, 5, "");
  EXPECT_EQ(victims(), "n0 p0");
  EXPECT_THAT(with(3, 5, ""), HasSubstr("preemption: 0/2 nodes are available: 1 Insufficient cpu, 1 No preemption"));
  EXPECT_EQ(cluster_.node("n1")->pods.size(), 3);
}

TEST(Census, KeptAnswersEqualARecount) {
  Random random(7);
  Cluster cluster;
  std::map<std::string, kube::Object> nodes;
  const PodMatcher web(yaml("labelSelector: {matchLabels: {app: web}}"), object_named("owner", {}));
  for (int step = 0; step < 600; ++step) {
    const std::string node = fmt::format("n{}", random.below(5));
    const std::string pod = fmt::format("p{}", random.below(20));
    Json body;
    if (random.chance(0.1)) {
      body.set_at({"metadata", "labels", "zone"}, std::to_string(random.below(3)));
      const kube::Object after = nodes[node] && random.chance(0.3) ? kube::Object() : node_named(node, body);
      cluster.update_node(std::exchange(nodes[node], after), after);
    } else if (random.chance(0.3)) {
      cluster.remove(pod);
    } else {
      body.set_at({"metadata", "labels", "app"}, random.chance(0.7) ? "web" : "db");
      cluster.place(std::make_shared<const PodProfile>(object_named(pod, body)), node);
    }

    std::map<std::string, int> expected;
    for (const NodeState* state : cluster.nodes()) {
      for (const PodProfile* each : state->pods)
        expected[state->domain("zone").str()] += each->pod.labels()["app"] == "web";
    }
    const auto answer = cluster.census().count({.topology_key = "zone", .pods = {web}});
    for (const NodeState* state : cluster.nodes()) {
      ASSERT_EQ(answer->counts.around(*state), expected[state->domain("zone").str()]) << "step " << step;
    }
  }
}

}  // namespace
}  // namespace fauxlet::fakes::scheduler
