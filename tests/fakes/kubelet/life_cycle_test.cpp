#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fakes/kubelet/containers/back_offs.hpp"
#include "fakes/kubelet/pods/pod_phase.hpp"
#include "fakes/kubelet/pods/pod_plan.hpp"
#include "fakes/kubelet/pods/pod_status.hpp"
#include "fauxlet/core/random.hpp"
#include "tests/fakes/kubelet/yaml_objects.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A pod with an init container, a sidecar and two containers, and what the runtime has of it.
class LifeCycle : public testing::Test {
 protected:
  LifeCycle() { new_sandbox(); }

  void set_policy(std::string_view policy) { pod.edit().set_at({"spec", "restartPolicy"}, policy); }

  void new_sandbox() {
    seen.state.sandboxes.push_back({.id = fmt::format("s{}", seen.state.sandboxes.size()), .ip = "10.0.0.2"});
  }

  void run(const std::string& name) {
    runtime::ContainerStatus instance;
    instance.id = fmt::format("c{}", seen.state.containers.size());
    instance.sandbox_id = seen.state.sandboxes.back().id;
    instance.name = name;
    instance.image = "app";
    instance.state = runtime::ContainerState::Running;
    seen.state.containers.push_back(instance);
  }

  void end(const std::string& name, int code) {
    for (runtime::ContainerStatus& instance : seen.state.containers) {
      if (instance.name != name || instance.state != runtime::ContainerState::Running) continue;
      instance.state = runtime::ContainerState::Exited;
      instance.exit_code = code;
    }
  }

  Health& health(const std::string& name) { return seen.health[seen.instance(Json::map({{"name", name}}))->id]; }

  void bring_up() {
    run("setup");
    end("setup", 0);
    run("proxy");
    health("proxy").started = true;
    run("main");
    run("aux");
  }

  std::vector<std::string> starts() const {
    std::vector<std::string> names;
    for (const Json& container : plan_pod(pod, seen).starts) names.push_back(container["name"].str());
    return names;
  }

  Json status(bool stopped, const Json& previous = {}, Time now = {}) const {
    return pod_status({pod, seen, previous, "192.0.2.1", now, std::nullopt, stopped});
  }

  kube::Pod pod = object(R"(
    metadata: {name: web, generation: 1}
    spec:
      restartPolicy: Always
      initContainers: [{name: setup, image: app}, {name: proxy, image: app, restartPolicy: Always, startupProbe: {}}]
      containers: [{name: main, image: app, livenessProbe: {}}, {name: aux, image: app}])");
  Observation seen;
};

TEST_F(LifeCycle, InitContainersRunInOrderAndASidecarMustHaveStarted) {
  EXPECT_THAT(starts(), ElementsAre("setup"));
  run("setup");
  EXPECT_THAT(starts(), IsEmpty());
  end("setup", 0);
  EXPECT_THAT(starts(), ElementsAre("proxy"));
  run("proxy");
  EXPECT_THAT(starts(), IsEmpty());
  health("proxy").started = true;
  EXPECT_THAT(starts(), ElementsAre("main", "aux"));
  EXPECT_EQ(pod_phase(pod, seen, false), "Pending");
}

TEST_F(LifeCycle, AFailedInitContainerIsRetriedUnlessThePolicyIsNever) {
  run("setup");
  end("setup", 1);
  EXPECT_THAT(starts(), ElementsAre("setup"));
  EXPECT_EQ(pod_phase(pod, seen, false), "Pending");
  set_policy("Never");
  EXPECT_THAT(starts(), IsEmpty());
  EXPECT_EQ(pod_phase(pod, seen, false), "Failed");
}

TEST_F(LifeCycle, ASidecarThatIsDownDoesNotHoldBackARestart) {
  bring_up();
  end("proxy", 1);
  end("main", 1);
  EXPECT_THAT(starts(), ElementsAre("proxy", "main"));
}

TEST_F(LifeCycle, SidecarsAloneDoNotKeepAPodGoingNorDecideItsPhase) {
  set_policy("OnFailure");
  bring_up();
  end("main", 0);
  EXPECT_FALSE(plan_pod(pod, seen).finished);
  end("aux", 0);
  EXPECT_TRUE(plan_pod(pod, seen).finished);
  EXPECT_EQ(pod_phase(pod, seen, false), "Running");
  end("proxy", 137);
  EXPECT_EQ(pod_phase(pod, seen, false), "Succeeded");
}

TEST_F(LifeCycle, AFailedProbeRestartsOnlyIfThePolicyAllowsButANewImageAlways) {
  set_policy("Never");
  bring_up();
  health("main").failure = Health::Failure::Liveness;
  pod.edit().edit_at({"spec", "containers"}).edit_items()[1].set("image", "app:2");
  const Plan plan = plan_pod(pod, seen);
  ASSERT_EQ(plan.stops.size(), 2);
  EXPECT_EQ(plan.stops[0].message, "Container main failed liveness probe");
  EXPECT_EQ(plan.stops[1].message, "Container aux definition changed, will be restarted");
  EXPECT_THAT(starts(), ElementsAre("aux"));
}

TEST_F(LifeCycle, ANewSandboxStartsFromTheFirstInitContainer) {
  bring_up();
  for (const char* name : {"proxy", "main", "aux"}) end(name, 255);
  seen.state.sandboxes.back().ready = false;
  EXPECT_TRUE(plan_pod(pod, seen).needs_sandbox);
  new_sandbox();
  EXPECT_THAT(starts(), ElementsAre("setup"));
}

TEST_F(LifeCycle, NoOrderOfExitsStartsAContainerTwiceOrRevivesAFinishedPod) {
  Random random(7);
  for (int round = 0; round < 200; ++round) {
    seen = {};
    new_sandbox();
    set_policy(std::array{"Always", "OnFailure", "Never"}.at(random.below(3)));
    for (int step = 0; step < 20 && !plan_pod(pod, seen).finished; ++step) {
      if (is_terminal(pod_phase(pod, seen, false))) {
        ASSERT_THAT(starts(), IsEmpty());
        break;
      }
      for (const std::string& name : starts()) {
        ASSERT_FALSE(seen.is_running(Json::map({{"name", name}})));
        run(name);
        health(name).started = true;
      }
      const std::string victim = std::array{"setup", "proxy", "main", "aux"}.at(random.below(4));
      end(victim, static_cast<int>(random.below(2)));
    }
  }
}

TEST_F(LifeCycle, AStartFailureMovesTheExitToTheLastState) {
  bring_up();
  end("main", 3);
  seen.failures["main"] = {"CrashLoopBackOff", "back-off 10s"};
  const Json main = status(false)["containerStatuses"].item_with("name", "main");
  EXPECT_EQ(main["state"], yaml("waiting: {reason: CrashLoopBackOff, message: back-off 10s}"));
  EXPECT_EQ(main["lastState"]["terminated"]["exitCode"], Json(3));
}

TEST_F(LifeCycle, AConditionKeepsItsTimeUntilItChanges) {
  const Json first = status(false);
  bring_up();
  const Json later = status(false, first, Time(1h))["conditions"];
  EXPECT_EQ(later.item_with("type", "PodScheduled")["lastTransitionTime"], format_time(Time()));
  EXPECT_EQ(later.item_with("type", "Ready")["lastTransitionTime"], format_time(Time(1h)));
}

TEST(MergePodStatus, HoldsBackATerminalPhaseAndKeepsWhatIsOthers) {
  const Json stored = yaml(R"(
    {phase: Running, qosClass: BestEffort, resourceClaimStatuses: [{name: a}], nominatedNodeName: n1,
     conditions: [{type: Ready, status: "True"}, {type: DisruptionTarget, status: "True"}]})");
  const Json own = yaml(R"({phase: Failed, reason: DeadlineExceeded, conditions: [{type: Ready, status: "False"}]})");
  EXPECT_EQ(merge_pod_status(stored, own, false), yaml(R"(
    {phase: Running, qosClass: BestEffort, resourceClaimStatuses: [{name: a}],
     conditions: [{type: DisruptionTarget, status: "True"}, {type: Ready, status: "False"}]})"));
  EXPECT_EQ(merge_pod_status(stored, own, true)["reason"], "DeadlineExceeded");
}

TEST(BackOffs, DoubleUpToFiveMinutesAndAreForgottenAfterTenGoodOnes) {
  BackOffs back_offs;
  Time now;
  EXPECT_EQ(back_offs.pending("main", now, now), std::nullopt);
  for (const Duration expected : {10s, 20s, 40s, 80s, 160s, 300s, 300s}) {
    back_offs.lengthen("main", now, now);
    EXPECT_EQ(back_offs.pending("main", now, now + expected - 1ms), expected);
    EXPECT_EQ(back_offs.pending("main", now, now + expected), std::nullopt);
    now += expected;
  }
  now += 6min;
  EXPECT_EQ(back_offs.pending("main", now, now), std::nullopt);
  back_offs.lengthen("main", now, now);
  EXPECT_EQ(back_offs.pending("main", now, now), 10s);
}

}  // namespace
}  // namespace fauxlet::fakes::kubelet
