#include "src/controllers/module/nodes/node_labels.hpp"

#include <algorithm>
#include <string>

namespace fauxlet::controllers::module {
namespace {

void add_ready_labels(const Placement& placement, const LabelKeys& keys, Json& labels) {
  const kube::Node& node = placement.node;
  const Entry& entry = placement.wanted ? placement.wanted : placement.loaded;
  if (!entry || !node.barring_taint(loading_tolerations(entry.tolerations())).is_null()) return;
  if (placement.up_to_date()) {
    labels.set(keys.ready(), "");
    set_unless_empty(labels, keys.version_ready(), entry.version());
    return;
  }
  for (const std::string& key : {keys.ready(), keys.version_ready()}) {
    if (node.labels().has(key)) labels.set(key, node.labels()[key]);
  }
}

bool is_plugin_target(const Placement& placement, const LabelKeys& keys, const Role& role) {
  const Module& owner = placement.module;
  if (!owner.has_loader() || !owner.has_plugin(role) || !owner.targets_for_plugin(placement.node)) return false;
  // The ready label outlasts a reload, so a plugin that left for one is kept away by this label alone.
  const Json& present = placement.node.labels();
  const bool reloading = present.has(keys.ready()) && !present.has(keys.plugin_target(role)) && !placement.up_to_date();
  return !placement.unloading() && !reloading;
}

void add_plugin_labels(const Placement& placement, const LabelKeys& keys, Json& labels) {
  for (const Role& role : kRoles) {
    const auto serves = [&](const kube::Pod& pod) { return has_role(pod, role) && pod.ready() && !pod.deleting(); };
    if (std::ranges::any_of(placement.plugins, serves)) labels.set(keys.plugin_ready(role), "");
    if (is_plugin_target(placement, keys, role)) labels.set(keys.plugin_target(role), "");
  }
  if (placement.module && !placement.module.has_loader() && placement.unloading()) labels.set(keys.unloading(), "");
}

/// The old plugin leaves, the old module is unloaded, the new one is loaded, and the new plugin comes.
void add_version_labels(const Placement& placement, const LabelKeys& keys, Json& labels) {
  if (placement.module.version().empty()) return;
  const Json& present = placement.node.labels();
  const std::string& asked = present[keys.asked_version()].str();
  std::string worker = present[keys.worker_version()].str();
  std::string plugin = present[keys.plugin_version()].str();
  if (!plugin.empty()) {
    if (!worker.empty() && asked != worker && asked != plugin) plugin.clear();
  } else if (worker.empty()) {
    if (!present.has(keys.ready())) worker = asked;
  } else if (worker == asked) {
    plugin = asked;
  } else if (placement.plugins.empty()) {
    worker.clear();
  }
  set_unless_empty(labels, keys.worker_version(), worker);
  set_unless_empty(labels, keys.plugin_version(), plugin);
}

/// The labels that let a DRA driver run stay while it is in use, and none that would keep it away is added.
void keep_driver(const Placement& placement, const LabelKeys& keys, Json& labels) {
  const Json& present = placement.node.labels();
  for (const std::string& key : {keys.ready(), keys.plugin_target(kDra), keys.plugin_version()}) {
    if (present.has(key)) labels.set(key, present[key]);
  }
  if (!present.has(keys.unloading())) labels.erase(keys.unloading());
}

}  // namespace

void add_node_labels(const Placement& placement, Json& labels) {
  const LabelKeys keys(placement.key);
  add_ready_labels(placement, keys, labels);
  add_plugin_labels(placement, keys, labels);
  add_version_labels(placement, keys, labels);
  if (placement.driver_in_use) keep_driver(placement, keys, labels);
}

}  // namespace fauxlet::controllers::module
