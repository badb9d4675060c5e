#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "src/controllers/module/kernel_mapping.hpp"
#include "src/controllers/module/modules/parts.hpp"
#include "src/controllers/module/pod_parts.hpp"

namespace fauxlet::controllers::module {
namespace {

using Images = std::set<std::string>;

Images needed_images(const ModuleFacts& facts, Problems& problems) {
  std::set<std::string> kernels;
  for (const auto& [key, node] : facts.nodes) {
    if (facts.module.targets_for_loading(node)) kernels.insert(kernel_of(node));
  }
  Images images;
  for (const std::string& kernel : kernels) {
    const Result<Json> config = config_for_kernel(facts.module, kernel);
    if (!config) problems.push_back({"Warning", "NoImageName", config.error().message});
    if (config && !config->is_null()) images.insert((*config)["containerImage"].str());
  }
  return images;
}

/// It succeeds if the image can be pulled and has the shell that a worker will need.
kube::Object pull_pod(const ModuleFacts& facts, const std::string& image) {
  const Module& owner = facts.module;
  Json puller = Json::map({{"name", "puller"}, {"image", image}, {"command", Json::list({"/bin/sh", "-c", "exit 0"})}});
  set_unless_empty(puller, "imagePullPolicy", owner.loader_container()["imagePullPolicy"]);
  const Json done = Json::map({{"name", "done"}, {"image", facts.worker_image}, {"args", Json::list({"noop"})}});
  Json spec = Json::map({{"restartPolicy", "Never"},
                         {"automountServiceAccountToken", false},
                         {"tolerations", loading_tolerations(owner.tolerations())},
                         {"initContainers", Json::list({puller})},
                         {"containers", Json::list({done})}});
  set_unless_empty(spec, "nodeSelector", owner.selector());
  set_unless_empty(spec, "serviceAccountName", owner.loader()["serviceAccountName"]);
  use_pull_secret(spec, owner.pull_secret());

  kube::Object pod(kube::kPods, {owner.ns(), fmt::format("{}-pull-pod-{}", owner.name(), fingerprint(spec))});
  pod.edit().set_at({"metadata", "labels"}, helper_labels(owner.name(), "puller"));
  pod.edit().set("spec", spec);
  pod.set_controller(facts.images);
  return pod;
}

/// False while the config is not yet as it should be.
bool plan_images_config(const ModuleFacts& facts, const Images& images, Plan& plan) {
  Json spec = Json::map({{"images", Json::list()}});
  for (const std::string& image : images) spec.edit("images").push(Json::map({{"image", image}}));
  kube::Object config = facts.images;
  if (config && !config.controlled_by(facts.module)) {
    plan.remove(kImagesConfigs, config);
  } else if (!config) {
    config = kube::Object(kImagesConfigs, facts.key);
    config.set_controller(facts.module);
    config.edit().set("spec", spec);
    plan.create(kImagesConfigs, config);
  } else if (config.spec() != spec) {
    config.edit().set("spec", spec);
    plan.update(kImagesConfigs, config);
  } else {
    return true;
  }
  return false;
}

/// Takes the pods that are still of use out of `spare`. One that has succeeded is, until that is recorded.
void plan_pulls(const ModuleFacts& facts, const Images& images, std::map<std::string, kube::Pod>& spare, Plan& plan) {
  Json states = Json::list();
  for (const std::string& image : images) {
    bool exists = facts.images.knows_of(image);
    if (!exists) {
      const kube::Object wanted = pull_pod(facts, image);
      const auto present = spare.extract(wanted.name());
      if (!present) plan.create(kube::kPods, wanted);
      if (present && present.mapped().phase() == "Failed") plan.remove_failed(present.mapped(), facts.now);
      exists = present && present.mapped().phase() == "Succeeded";
    }
    if (exists) states.push(Json::map({{"image", image}, {"status", "Exists"}}));
  }
  if (!std::ranges::equal(states.items(), facts.images.states().items()))
    plan.update_status(kImagesConfigs, facts.images, Json::map({{"imagesStates", states}}));
}

}  // namespace

void plan_images(const ModuleFacts& facts, Plan& plan, Problems& problems) {
  std::map<std::string, kube::Pod> spare;
  for (const kube::Pod& pod : facts.pods) {
    if (pod.labels()[kComponentLabel] == "puller") spare[pod.name()] = pod;
  }
  if (facts.module.live() && facts.module.has_loader()) {
    const Images images = needed_images(facts, problems);
    if (!plan_images_config(facts, images, plan)) return;
    plan_pulls(facts, images, spare, plan);
  } else if (facts.images) {
    plan.remove(kImagesConfigs, facts.images);
  }
  for (const auto& [name, pod] : spare) plan.remove(kube::kPods, pod);
}

}  // namespace fauxlet::controllers::module
