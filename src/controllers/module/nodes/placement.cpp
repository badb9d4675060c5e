#include "src/controllers/module/nodes/placement.hpp"

#include <map>
#include <string>
#include <utility>

#include "src/controllers/module/kernel_mapping.hpp"

namespace fauxlet::controllers::module {
namespace {

Entry entry_of(const Module& module, Json config) {
  const Json& account = module.loader()["serviceAccountName"];
  Json entry = Json::map({{"name", module.name()},
                          {"namespace", module.ns()},
                          {"serviceAccountName", account.empty() ? Json("default") : account},
                          {"config", std::move(config)}});
  set_unless_empty(entry, "imageRepoSecret", module.pull_secret());
  set_unless_empty(entry, "tolerations", module.tolerations());
  set_unless_empty(entry, "version", module.version());
  return Entry(std::move(entry));
}

}  // namespace

Entry Placement::next_wanted() const {
  if (!module.has_loader() || !module.targets_for_loading(node)) return {};
  if (!module.version().empty()) {
    const std::string& released = node.labels()[LabelKeys(key).worker_version()].str();
    if (released.empty()) return {};
    if (released != module.version()) return wanted;
  }
  const Result<Json> config = config_for_kernel(module, kernel_of(node));
  if (!config) return wanted;
  if (config->is_null()) return {};
  const bool image_exists = images.controlled_by(module) && images.knows_of((*config)["containerImage"].str());
  return image_exists ? entry_of(module, *config) : wanted;
}

Entry Placement::next_loaded() const {
  if (worker) {
    const Job job = worker.phase() == "Succeeded" ? job_of(worker) : Job();
    if (job.action == Action::None) return loaded;
    return job.action == Action::Load ? job.entry : Entry();
  }
  if (!wanted && !loaded.holds_on(node)) return {};
  // The unloader needs today's account and pull secret.
  return up_to_date() ? wanted.in_boot(node.boot_id()) : loaded;
}

Job Placement::due_job() const {
  if (loaded.holds_on(node)) return loaded.fulfils(wanted, node) ? Job() : Job{Action::Unload, loaded};
  // After a boot into another kernel, the entry is the old kernel's until the new image is known to exist.
  if (!wanted || wanted.kernel() != kernel_of(node)) return {};
  return {Action::Load, wanted.in_boot(node.boot_id())};
}

bool Placement::unloading() const {
  return due_job().action == Action::Unload || worker.labels()[kWorkerActionLabel] == "Unload";
}

std::vector<Placement> placements_of(const NodeFacts& facts) {
  std::map<kube::Key, Placement> found;
  for (const auto& [key, live] : facts.modules) {
    found[key].module = live;
    if (const auto images = facts.images.find(key); images != facts.images.end()) found[key].images = images->second;
  }
  for (const Json& item : facts.config.wanted_entries().items()) found[Entry(item).module()].wanted = Entry(item);
  for (const Json& item : facts.config.loaded_entries().items()) found[Entry(item).module()].loaded = Entry(item);
  for (const kube::Pod& pod : facts.pods) {
    if (pod.labels().has(kWorkerActionLabel)) found[module_of(pod)].worker = pod;
    if (pod.labels().has(kRoleLabel)) found[module_of(pod)].plugins.push_back(pod);
    if (facts.drivers_in_use.contains(pod.uid())) found[module_of(pod)].driver_in_use = true;
  }
  std::vector<Placement> placements;
  for (auto& [key, placement] : found) {
    placement.key = key;
    placement.node = facts.node;
    placements.push_back(std::move(placement));
  }
  return placements;
}

}  // namespace fauxlet::controllers::module
