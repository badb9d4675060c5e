#include "src/controllers/module/nodes/node_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/controllers/module/nodes/node_labels.hpp"
#include "src/controllers/module/nodes/placement.hpp"
#include "src/core/merge_diff.hpp"

namespace fauxlet::controllers::module {
namespace {

const Probe kReloadAfterReboot("module/reload-after-reboot", "A module is loaded again, since its node was rebooted");
const Probe kWorkerOutdated("module/worker-outdated", "A worker is deleted before it has done a job no longer due");

using Placements = std::vector<Placement>;

/// A merge patch that makes the operator's labels among `present` the wanted ones.
Json label_changes(const Json& present, const Json& wanted) {
  Json changes = merge_patch_between(present, wanted);
  for (const auto& [key, value] : present.members()) {
    if (!wanted.has(key) && !is_kept_label(key)) changes.erase(key);
  }
  return changes;
}

NodeConfig new_config(const kube::Node& node) {
  kube::Object config(kNodeConfigs, node.key());
  const Json owner = Json::map({{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node.name()}, {"uid", node.uid()}});
  config.edit().set_at({"metadata", "ownerReferences"}, Json::list({owner}));
  return config;
}

bool are_same_entries(const Json& left, const Json& right) { return std::ranges::equal(left.items(), right.items()); }

void plan_config_spec(const NodeFacts& facts, const Placements& placements, Plan& plan) {
  Json entries = Json::list();
  Json labels;
  for (const Placement& placement : placements) {
    const Entry entry = placement.next_wanted();
    const LabelKeys keys(placement.key);
    if (entry) {
      entries.push(entry.json());
      labels.set(keys.configured(), "");
    }
    if (entry || placement.in_use()) labels.set(keys.in_use(), "");
  }
  const Json changes = label_changes(facts.config.labels(), labels);
  if (changes.empty() && are_same_entries(entries, facts.config.wanted_entries())) return;

  NodeConfig config = facts.config ? facts.config : new_config(facts.node);
  config.edit().set_at({"spec", "modules"}, std::move(entries));
  for (const auto& [key, value] : changes.members()) {
    if (value.is_null()) config.edit().erase_at({"metadata", "labels", key});
    if (!value.is_null()) config.set_label(key, value.str());
  }
  if (facts.config) {
    plan.update(kNodeConfigs, config);
  } else {
    plan.create(kNodeConfigs, config);
  }
}

void plan_config_status(const NodeFacts& facts, const Placements& placements, Plan& plan) {
  Json entries = Json::list();
  for (const Placement& placement : placements) {
    if (const Entry entry = placement.next_loaded()) entries.push(entry.json());
  }
  if (are_same_entries(entries, facts.config.loaded_entries())) return;
  plan.update_status(kNodeConfigs, facts.config, Json::map({{"modules", std::move(entries)}}));
}

void plan_labels(const NodeFacts& facts, const Placements& placements, Plan& plan) {
  Json wanted;
  for (const Placement& placement : placements) add_node_labels(placement, wanted);
  const Json changes = label_changes(facts.node.labels(), wanted);
  if (changes.empty()) return;
  Write& write = plan.patch_labels(kube::kNodes, facts.node, changes);
  for (const Placement& placement : placements) {
    const Json* ready = changes.find(LabelKeys(placement.key).ready());
    if (ready == nullptr) continue;
    const std::string name = placement.key.str();
    if (!ready->is_null()) {
      write.notices.push_back({"Normal", "ModuleLoaded", fmt::format("Module {} loaded into the kernel", name)});
    } else if (!placement.loaded) {
      write.notices.push_back({"Normal", "ModuleUnloaded", fmt::format("Module {} unloaded from the kernel", name)});
    }
  }
}

void release_pod(kube::Pod pod, const char* finalizer, Plan& plan) {
  if (pod.deleting() && pod.remove_finalizer(finalizer)) plan.write_finalizers(kube::kPods, pod);
}

/// The taints outlast the condition by a moment, in which the node's entries are not back yet.
bool is_in_service(const kube::Node& node) {
  return node.ready() && std::ranges::none_of(node.taints(), [](const Json& taint) {
           return taint["key"] == "node.kubernetes.io/not-ready" || taint["key"] == "node.kubernetes.io/unreachable";
         });
}

void plan_worker(const NodeFacts& facts, const Placement& placement, Plan& plan) {
  const Job job = placement.due_job();
  const auto due = [&] {
    return job.action == Action::None ? kube::Pod() : worker_pod(job, facts.config, facts.worker_image);
  };
  const kube::Pod& worker = placement.worker;
  if (!worker) {
    const bool held_by_plugin = job.action == Action::Unload && !placement.plugins.empty();
    if (job.action == Action::None || held_by_plugin || !is_in_service(facts.node)) return;
    Write& write = plan.create(kube::kPods, due());
    if (job.action == Action::Load && placement.loaded) write.probe = &kReloadAfterReboot;
  } else if (worker.deleting()) {
    // Until its kubelet has let go of it, it may still change the kernel, and that must be recorded.
    const bool let_go = worker.finished() || worker.metadata()["deletionGracePeriodSeconds"].integer() == 0;
    if (let_go) release_pod(worker, kWorkerFinalizer, plan);
  } else if (worker.phase() == "Succeeded") {
    plan.remove(kube::kPods, worker);
  } else if (!is_same_worker(worker, due())) {
    plan.remove(kube::kPods, worker, &kWorkerOutdated);
  } else if (worker.phase() == "Failed") {
    plan.remove_failed(worker, facts.now);
  }
}

void plan_pods(const NodeFacts& facts, const Placements& placements, Plan& plan) {
  for (const Placement& placement : placements) {
    for (const kube::Pod& plugin : placement.plugins) release_pod(plugin, kPluginFinalizer, plan);
    plan_worker(facts, placement, plan);
  }
}

}  // namespace

Plan plan_node(const NodeFacts& facts) {
  Plan plan;
  if (!facts.node) {
    for (const kube::Pod& pod : facts.pods) {
      for (const char* finalizer : {kPluginFinalizer, kWorkerFinalizer}) release_pod(pod, finalizer, plan);
    }
    return plan;
  }
  // A stage begins only when those before it have nothing to do. So a worker's result is recorded before its pod
  // is deleted, and a plugin's label goes before its finalizer.
  const Placements placements = placements_of(facts);
  for (const auto stage : {plan_config_spec, plan_config_status, plan_labels, plan_pods}) {
    if (plan.writes.empty()) stage(facts, placements, plan);
  }
  return plan;
}

}  // namespace fauxlet::controllers::module
