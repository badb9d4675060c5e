#include "src/controllers/module/modules/module_plan.hpp"

#include "src/admission/module/webhook.hpp"
#include "src/controllers/module/modules/health_port.hpp"
#include "src/controllers/module/modules/parts.hpp"
#include "src/controllers/module/modules/plugin_daemon_set.hpp"
#include "tests/src/controllers/module/objects.hpp"

namespace fauxlet::controllers::module {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Module driver_holding(const std::string& name, int port, const std::string& env = "[]") {
  Module made = module_named(name, "{dra: {container: {image: driver, env: " + env + "}}}");
  made.edit().set_at({"status", "dra", "healthPort"}, port);
  return made;
}

int port_beside(const Module& own, const std::vector<Module>& others) {
  Problems problems;
  return choose_health_port({.key = own.key(), .module = own, .other_modules = others}, problems);
}

TEST(HealthPort, IsTheFirstThatNobodyHoldsOrAsksFor) {
  const Module asking = driver_holding("b", 0, "[{name: HEALTHCHECK_PORT, value: '51516'}]");
  EXPECT_EQ(port_beside(driver_holding("c", 0), {}), 51515);
  EXPECT_EQ(port_beside(driver_holding("c", 0), {driver_holding("a", 51515), asking}), 51517);
}

TEST(HealthPort, StaysUnlessAnOlderModuleWasGivenItToo) {
  EXPECT_EQ(port_beside(driver_holding("b", 51520), {}), 51520);
  EXPECT_EQ(port_beside(driver_holding("a", 51515), {driver_holding("b", 51515)}), 51515);
  EXPECT_EQ(port_beside(driver_holding("b", 51515), {driver_holding("a", 51515)}), 51516);
}

TEST(HealthPort, IsNoneIfTheUsersIsNoLiteralPort) {
  for (const std::string setting : {"value: '-1'", "value: '65536'", "valueFrom: {configMapKeyRef: {key: port}}"})
    EXPECT_EQ(port_beside(driver_holding("a", 51515, "[{name: HEALTHCHECK_PORT, " + setting + "}]"), {}), 0) << setting;
}

class DriverDaemonSet : public testing::Test {
 protected:
  std::vector<std::string> steps(int port = 51515) {
    Plan plan;
    plan_daemon_sets(facts, port, plan);
    return steps_of(plan);
  }

  ModuleFacts facts{
      .key = {"default", "a"}, .module = driver_holding("a", 51515), .nodes = {{{"", "n1"}, ready_node()}}};
  kube::Object wanted = plugin_daemon_set(facts.module, kDra, 51515);
};

TEST_F(DriverDaemonSet, KeepsItsNameWhateverItsSpec) {
  EXPECT_EQ(plugin_daemon_set(driver_holding("a", 1, "[{name: A}]"), kDra, 1).name(), wanted.name());
}

TEST_F(DriverDaemonSet, WaitsUntilItsPortIsOnRecord) {
  EXPECT_THAT(steps(51516), IsEmpty());
  EXPECT_THAT(steps(), ElementsAre("create DaemonSet"));
}

TEST_F(DriverDaemonSet, IsRewrittenForDriftButNotForDefaults) {
  kube::Object stored = wanted;
  stored.edit().set_at({"spec", "revisionHistoryLimit"}, 10);
  facts.daemon_sets = {stored};
  facts.applied[wanted.key()] = {wanted.spec(), stored.spec()};
  EXPECT_THAT(steps(), IsEmpty());
  facts.daemon_sets[0].edit().set_at({"spec", "template", "spec", "hostPID"}, true);
  EXPECT_THAT(steps(), ElementsAre("update DaemonSet"));
}

TEST_F(DriverDaemonSet, LosesATwinMadeByHand) {
  facts.daemon_sets = {wanted, wanted};
  facts.daemon_sets[1].edit().set_at({"metadata", "name"}, "twin");
  facts.applied[wanted.key()] = {wanted.spec(), wanted.spec()};
  EXPECT_THAT(steps(), ElementsAre("delete DaemonSet"));
}

TEST_F(DriverDaemonSet, WaitsForItsForerunnersPodsUnlessTheirNodeIsDead) {
  kube::Object pod(Json(wanted.spec()["template"]).set_at({"spec", "nodeName"}, "n1"));
  pod.set_controller(wanted);
  facts.pods = {pod};
  EXPECT_THAT(steps(), IsEmpty());
  facts.nodes.begin()->second.edit().erase("status");
  EXPECT_THAT(steps(), ElementsAre("create DaemonSet"));
}

TEST(Farewell, FreesTheNamespaceAndThenTheModuleOnceNothingIsLeft) {
  ModuleFacts facts{.key = {"default", "a"}, .module = module_named("a", "{}"), .being_placed = true};
  facts.module.edit().set_at({"metadata", "deletionTimestamp"}, "2026-01-01T00:00:00Z");
  facts.its_namespace.set_label(admission::kContainsModulesLabel, "");
  EXPECT_THAT(steps_of(plan_module(facts)), IsEmpty());
  EXPECT_TRUE(plan_module(facts).again);

  facts.being_placed = false;
  facts.configs[{"", "n1"}].set_label(LabelKeys(facts.key).in_use(), "");
  EXPECT_THAT(steps_of(plan_module(facts)), IsEmpty());
  facts.configs.clear();
  EXPECT_THAT(steps_of(plan_module(facts)), ElementsAre("patch Namespace"));
  facts.other_modules = {module_named("b", "{}")};
  EXPECT_THAT(steps_of(plan_module(facts)), ElementsAre("patch Module"));
}

}  // namespace
}  // namespace fauxlet::controllers::module
