#include "src/controllers/module/api.hpp"

#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::controllers::module {
namespace {

Entry entry_for(const Json& entries, const kube::Key& module) {
  for (const Json& entry : entries.items()) {
    if (entry["name"] == module.name && entry["namespace"] == module.ns) return Entry(entry);
  }
  return {};
}

}  // namespace

const kube::Resource kModules{"kmm.sigs.x-k8s.io", "v1beta1", "modules", "Module", true};
const kube::Resource kImagesConfigs{"kmm.sigs.x-k8s.io", "v1beta1", "moduleimagesconfigs", "ModuleImagesConfig", true};
const kube::Resource kNodeConfigs{"kmm.sigs.x-k8s.io", "v1beta1", "nodemodulesconfigs", "NodeModulesConfig", false};

bool Module::targets_for_plugin(const kube::Node& node) const {
  return kube::has_labels(node.labels(), selector()) && node.barring_taint(tolerations()).is_null();
}

bool Module::targets_for_loading(const kube::Node& node) const {
  return kube::has_labels(node.labels(), selector()) &&
         (node.taints().empty() || node.barring_taint(loading_tolerations(tolerations())).is_null());
}

bool Entry::holds_on(const kube::Node& node) const {
  return *this && boot_id() == node.boot_id() && kernel() == kernel_of(node);
}

bool Entry::fulfils(const Entry& wanted, const kube::Node& node) const {
  return holds_on(node) && config() == wanted.config();
}

Entry NodeConfig::wanted(const kube::Key& module) const { return entry_for(wanted_entries(), module); }
Entry NodeConfig::loaded(const kube::Key& module) const { return entry_for(loaded_entries(), module); }

kube::Key module_of(const kube::Object& object) { return {object.ns(), object.labels()[kModuleNameLabel].str()}; }

bool has_role(const kube::Object& object, const Role& role) { return object.labels()[kRoleLabel] == role.name; }

std::string kernel_of(const kube::Node& node) {
  std::string kernel = node.kernel_version();
  if (kernel.ends_with('+')) kernel.pop_back();
  return kernel;
}

Json loading_tolerations(const Json& own) {
  Json all = own;
  for (const std::string resource : {"disk", "memory", "pid"}) {
    all.push(Json::map(
        {{"key", "node.kubernetes.io/" + resource + "-pressure"}, {"operator", "Exists"}, {"effect", "NoSchedule"}}));
  }
  return all;
}

void set_unless_empty(Json& map, std::string_view key, Json value) {
  if (!value.empty()) map.set(key, std::move(value));
}

}  // namespace fauxlet::controllers::module
