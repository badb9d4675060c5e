#include <algorithm>
#include <string>

#include "src/controllers/module/modules/parts.hpp"
#include "src/controllers/module/modules/plugin_daemon_set.hpp"

namespace fauxlet::controllers::module {
namespace {

const Probe kVersionCollected("module/old-version-collected",
                              "The DaemonSet of a version that no node runs is deleted");

const std::string& version_of(const kube::Object& daemon_set_or_pod) {
  return daemon_set_or_pod.labels()[LabelKeys(module_of(daemon_set_or_pod)).plugin_version()].str();
}

/// A node's version label keeps it from the nodes of the present version.
bool is_of_other_version(const kube::Object& daemon_set_or_pod, const Module& module) {
  const std::string& version = version_of(daemon_set_or_pod);
  return !version.empty() && !module.version().empty() && version != module.version();
}

bool is_still_needed(const kube::Object& daemon_set, const ModuleFacts& facts) {
  // Its status alone would miss a node that has the version but is not ready for the plugin just now.
  const std::string label = LabelKeys(facts.key).worker_version();
  const std::string& version = version_of(daemon_set);
  return daemon_set.status()["desiredNumberScheduled"].integer() > 0 ||
         std::ranges::any_of(facts.nodes, [&](const auto& named) { return named.second.labels()[label] == version; });
}

/// True if a new DaemonSet's pod could land beside one of a DaemonSet that it replaces.
bool has_leftover_pods(const ModuleFacts& facts, const Role& role, const kube::Object& wanted) {
  return std::ranges::any_of(facts.pods, [&](const kube::Pod& pod) {
    // Those with no owner are adopted, and those on a dead node would be waited for without end.
    const bool adoptable = pod.controller().is_null() && !pod.deleting() && version_of(pod) == version_of(wanted);
    const auto node = facts.nodes.find({"", pod.node_name()});
    return has_role(pod, role) && !is_of_other_version(pod, facts.module) && !adoptable && node != facts.nodes.end() &&
           node->second.ready();
  });
}

bool has_driver_in_use(const kube::Object& daemon_set, const ModuleFacts& facts) {
  return std::ranges::any_of(facts.pods, [&](const kube::Pod& pod) {
    return pod.controlled_by(daemon_set) && facts.drivers_in_use.contains(pod.uid());
  });
}

void plan_rewrite(const ModuleFacts& facts, kube::Object present, const kube::Object& wanted, Plan& plan) {
  // Only the API server knows its defaults. Where it has not shown them yet, it is sent a write that may change
  // nothing.
  const auto applied = facts.applied.find(present.key());
  if (applied != facts.applied.end() && applied->second.sent == wanted.spec() &&
      applied->second.stored == present.spec())
    return;
  present.edit().set("spec", wanted.spec());
  plan.update(kube::kDaemonSets, present);
}

void plan_role(const ModuleFacts& facts, const Role& role, int health_port, Plan& plan) {
  const kube::Object wanted = facts.runs(role) ? plugin_daemon_set(facts.module, role, health_port) : kube::Object();
  kube::Object present;
  bool replaces_another = false;
  for (const kube::Object& daemon_set : facts.daemon_sets) {
    if (!has_role(daemon_set, role)) continue;
    const bool usable = wanted && daemon_set.controlled_by(facts.module) && !daemon_set.deleting();
    if (usable && is_of_other_version(daemon_set, facts.module)) {
      if (!is_still_needed(daemon_set, facts)) plan.remove(kube::kDaemonSets, daemon_set, &kVersionCollected);
    } else if (usable && !present && version_of(daemon_set) == facts.module.version()) {
      present = daemon_set;
    } else {
      const bool is_twin = present && version_of(daemon_set) == version_of(present);
      if (is_twin || !has_driver_in_use(daemon_set, facts)) plan.remove(kube::kDaemonSets, daemon_set);
      replaces_another = true;
    }
  }
  if (!wanted || (role == kDra && health_port != facts.module.health_port())) return;
  if (present) {
    plan_rewrite(facts, present, wanted, plan);
  } else if (!replaces_another && !has_leftover_pods(facts, role, wanted)) {
    plan.create(kube::kDaemonSets, wanted);
  }
}

}  // namespace

void plan_daemon_sets(const ModuleFacts& facts, int health_port, Plan& plan) {
  for (const Role& role : kRoles) plan_role(facts, role, health_port, plan);
}

}  // namespace fauxlet::controllers::module
