#include "src/controllers/module/modules/module_plan.hpp"

#include <algorithm>

#include "src/admission/module/webhook.hpp"
#include "src/controllers/module/modules/health_port.hpp"
#include "src/controllers/module/modules/parts.hpp"

namespace fauxlet::controllers::module {
namespace {

bool has_left_traces(const ModuleFacts& facts) {
  const LabelKeys keys(facts.key);
  const std::string in_use = keys.in_use();
  const std::vector<std::string> labels = keys.kept_on_nodes();
  const auto is_labelled = [&](const auto& named) {
    return std::ranges::any_of(labels, [&](const std::string& label) { return named.second.labels().has(label); });
  };
  return !facts.daemon_sets.empty() || !facts.pods.empty() || std::ranges::any_of(facts.nodes, is_labelled) ||
         std::ranges::any_of(facts.configs, [&](const auto& named) { return named.second.labels().has(in_use); }) ||
         std::ranges::any_of(facts.device_classes, [&](const auto& each) { return is_class_of(each, facts.key); });
}

/// Unloading takes pods in the namespace, so it stays protected until its last Module has left nothing behind.
void plan_farewell(const ModuleFacts& facts, Plan& plan) {
  if (facts.being_placed) plan.again = 1s;
  if (facts.being_placed || !plan.writes.empty() || has_left_traces(facts)) return;
  const bool has_neighbour = std::ranges::any_of(facts.other_modules, [&](const Module& other) {
    return other.ns() == facts.key.ns && (other.live() || other.has_finalizer(kModuleFinalizer));
  });
  Module leaving = facts.module;
  if (!has_neighbour && facts.its_namespace.labels().has(admission::kContainsModulesLabel)) {
    plan.patch_labels(kube::kNamespaces, facts.its_namespace, Json::map({{admission::kContainsModulesLabel, Json()}}));
  } else if (leaving.remove_finalizer(kModuleFinalizer)) {
    plan.write_finalizers(kModules, leaving);
  }
}

/// Nothing is made for a Module before it is sure to be cleaned up.
Plan plan_welcome(const ModuleFacts& facts) {
  Plan plan;
  if (!facts.module.live()) return plan;
  Module arriving = facts.module;
  if (arriving.add_finalizer(kModuleFinalizer)) plan.write_finalizers(kModules, arriving);
  if (facts.its_namespace && !facts.its_namespace.labels().has(admission::kContainsModulesLabel))
    plan.patch_labels(kube::kNamespaces, facts.its_namespace, Json::map({{admission::kContainsModulesLabel, ""}}));
  return plan;
}

}  // namespace

Plan plan_module(const ModuleFacts& facts) {
  Plan plan = plan_welcome(facts);
  if (!plan.writes.empty()) return plan;
  Problems problems;
  const int health_port = choose_health_port(facts, problems);
  plan_images(facts, plan, problems);
  plan_daemon_sets(facts, health_port, plan);
  plan_device_classes(facts, plan, problems);
  if (facts.module.live()) {
    plan_status(facts, health_port, problems, plan);
  } else {
    plan_farewell(facts, plan);
  }
  return plan;
}

}  // namespace fauxlet::controllers::module
