#include "src/controllers/module/nodes/node_plan.hpp"

#include "src/controllers/module/nodes/node_labels.hpp"
#include "tests/src/controllers/module/objects.hpp"

namespace fauxlet::controllers::module {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const LabelKeys kAcmeKeys({"default", "acme"});

Entry acme_entry(const std::string& image, const std::string& boot = "") {
  const Entry entry(
      from_yaml("{name: acme, namespace: default, serviceAccountName: default, config: {containerImage: " + image +
                ", kernelVersion: 6.1.0, modprobe: {moduleName: acme, dirName: /opt}}}"));
  return boot.empty() ? entry : entry.in_boot(boot);
}

Action action_for(const Entry& wanted, const Entry& loaded) {
  return Placement{.node = ready_node(), .wanted = wanted, .loaded = loaded}.due_job().action;
}

TEST(Placement, UnloadsOnlyWhatThisBootLoaded) {
  EXPECT_EQ(action_for(acme_entry("new"), {}), Action::Load);
  EXPECT_EQ(action_for(acme_entry("new"), acme_entry("new", "first")), Action::None);
  EXPECT_EQ(action_for(acme_entry("new"), acme_entry("old", "first")), Action::Unload);
  EXPECT_EQ(action_for(acme_entry("new"), acme_entry("old", "earlier")), Action::Load);
  EXPECT_EQ(action_for({}, acme_entry("old", "first")), Action::Unload);
  EXPECT_EQ(action_for({}, acme_entry("old", "earlier")), Action::None);
}

TEST(WorkerPod, CarriesItsWholeJob) {
  Json json = acme_entry("image", "first").json();
  json.set("version", "1.10").set("imageRepoSecret", from_yaml("{name: key}"));
  json.set("tolerations", from_yaml("[{key: a, value: 'true', effect: NoExecute, tolerationSeconds: 5}]"));
  json.set_at({"config", "modprobe", "parameters"}, Json::list({"no", "010", "a: b", "#"}));
  for (const Action action : {Action::Load, Action::Unload}) {
    const Job read = job_of(worker_pod({action, Entry(json)}, kube::Object(kNodeConfigs, {"", "n1"}), "worker"));
    EXPECT_EQ(read.action, action);
    EXPECT_EQ(read.entry.json(), json);
  }
}

/// "WORKER PLUGIN" after one step, with "-" for an absent label.
std::string upgrade_step(const std::string& asked, const std::string& worker, const std::string& plugin,
                         Placement placement = {.node = ready_node()}) {
  placement.key = {"default", "acme"};
  placement.module = module_named("acme", "{moduleLoader: {container: {version: v2}}}");
  placement.node.set_label(kAcmeKeys.asked_version(), asked);
  placement.node.set_label(kAcmeKeys.worker_version(), worker);
  placement.node.set_label(kAcmeKeys.plugin_version(), plugin);
  Json labels;
  add_node_labels(placement, labels);
  const auto shown = [&](const std::string& key) { return labels.has(key) ? labels[key].str() : "-"; };
  return shown(kAcmeKeys.worker_version()) + " " + shown(kAcmeKeys.plugin_version());
}

TEST(Upgrade, ChangesOneLabelAStep) {
  EXPECT_EQ(upgrade_step("v2", "v1", "v1"), "v1 -");
  EXPECT_EQ(upgrade_step("v2", "v1", ""), "- -");
  EXPECT_EQ(upgrade_step("v2", "", ""), "v2 -");
  EXPECT_EQ(upgrade_step("v2", "v2", ""), "v2 v2");
  EXPECT_EQ(upgrade_step("v2", "v2", "v2"), "v2 v2");
  EXPECT_EQ(upgrade_step("", "v2", "v2"), "v2 -");
  EXPECT_EQ(upgrade_step("", "", ""), "- -");
}

TEST(Upgrade, WaitsForThePluginAndForTheUnload) {
  EXPECT_EQ(
      upgrade_step("v2", "v1", "", {.node = ready_node(), .plugins = {kube::Object(kube::kPods, {"default", "p"})}}),
      "v1 -");
  kube::Node still_loaded = ready_node();
  still_loaded.set_label(kAcmeKeys.ready(), "");
  EXPECT_EQ(upgrade_step("v2", "", "", {.node = still_loaded}), "- -");
}

TEST(LabelKeys, TheAdministratorsLabelIsNeverTheOperators) {
  const LabelKeys awkward({"default", "a.ready"});
  for (const std::string& key : awkward.kept_on_nodes()) EXPECT_TRUE(is_kept_label(key)) << key;
  EXPECT_FALSE(is_kept_label(awkward.asked_version()));
  EXPECT_FALSE(is_kept_label("example.com/default.a.ready"));
}

/// The Module is gone, and its loader has just been deleted.
class DeletedLoader : public testing::Test {
 protected:
  Plan plan_in_phase(const char* phase) {
    kube::Pod loader = worker_pod({Action::Load, acme_entry("image", "first")}, config, "worker");
    loader.edit()
        .edit("metadata")
        .set("deletionTimestamp", "2026-01-01T00:00:00Z")
        .set("deletionGracePeriodSeconds", 30);
    loader.edit().set_at({"status", "phase"}, phase);
    config.set_label(kAcmeKeys.in_use(), "");
    return plan_node({.node = ready_node(), .config = config, .pods = {loader}});
  }

  kube::Object config{kNodeConfigs, {"", "n1"}};
};

TEST_F(DeletedLoader, IsHeldWhileItMayStillLoad) { EXPECT_THAT(steps_of(plan_in_phase("Running")), IsEmpty()); }

TEST_F(DeletedLoader, IsReleasedIfItFailed) {
  EXPECT_THAT(steps_of(plan_in_phase("Failed")), ElementsAre("patch Pod"));
}

TEST_F(DeletedLoader, IsRecordedBeforeItIsReleasedIfItSucceeded) {
  const Plan first = plan_in_phase("Succeeded");
  ASSERT_THAT(steps_of(first), ElementsAre("update NodeModulesConfig/status"));
  config = kube::Object(first.writes.front().request.body);
  EXPECT_THAT(steps_of(plan_in_phase("Succeeded")), ElementsAre("patch Pod"));
}

}  // namespace
}  // namespace fauxlet::controllers::module
