#include "src/controllers/lvm/wanted.hpp"

#include <algorithm>
#include <utility>

#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::controllers::lvm {

/// Compiled in from operands/: what no LVMCluster changes.
std::string_view operands();

namespace {

kube::Object operand(std::string_view name) {
  // One for each thread, since copies of a Json share their parts.
  thread_local const std::vector<YamlDocument> documents = *parse_yaml_stream(operands(), Positions::Skip);
  const auto is_named = [name](const YamlDocument& each) { return each.value["metadata"]["name"] == name; };
  return kube::Object(std::ranges::find_if(documents, is_named)->value);
}

/// The terms of all classes, of which one must hold; null if some class is for every node.
Json node_selector_of(const LvmCluster& cluster) {
  Json terms = Json::list();
  for (const Json& device_class : cluster.device_classes()) {
    if (!device_class.has("nodeSelector")) return {};
    for (const Json& term : device_class["nodeSelector"]["nodeSelectorTerms"].items()) terms.push(term);
  }
  return Json::map({{"nodeSelectorTerms", terms}});
}

const std::string& image_of(std::string_view container, const Installation& installation) {
  if (container == "lvmd" || container == "topolvm-node") return installation.topolvm_image;
  if (container == "csi-registrar") return installation.registrar_image;
  return container == "liveness-probe" ? installation.liveness_probe_image : installation.operator_image;
}

kube::Object in_operator_namespace(kube::Object object, const LvmCluster& cluster, const Installation& installation) {
  object.edit().set_at({"metadata", "namespace"}, installation.ns);
  // To the garbage collector, an owner in another namespace is one that is gone.
  if (cluster.ns() == installation.ns) object.set_controller(cluster);
  return object;
}

kube::Object daemon_set(kube::Object set, const LvmCluster& cluster, const Installation& installation) {
  Json& pod = set.edit().edit_at({"spec", "template", "spec"});
  for (const std::string_view list : {"initContainers", "containers"}) {
    if (!pod.has(list)) continue;
    for (Json& container : pod.edit(list).edit_items())
      container.set("image", image_of(container["name"].str(), installation));
  }
  if (!cluster.tolerations().empty()) pod.set("tolerations", cluster.tolerations());
  if (const Json selector = node_selector_of(cluster); !selector.is_null())
    pod.set_at({"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"}, selector);
  return in_operator_namespace(std::move(set), cluster, installation);
}

kube::Object topolvm_node() {
  kube::Object set = operand("topolvm-node");
  Json& file_checker = set.edit().edit_at({"spec", "template", "spec", "initContainers"}).edit_items().front();
  file_checker.edit("command").push(kFileCheckerScript);
  return set;
}

kube::Object vg_manager(const LvmCluster& cluster) {
  constexpr std::string_view kClusterLabel = "topolvm.io/lvmcluster";
  kube::Object set = operand("vg-manager");
  set.set_label(kClusterLabel, cluster.name());
  set.edit().set_at({"spec", "template", "metadata", "labels", kClusterLabel}, cluster.name());
  return set;
}

kube::Object constraints_for(std::string_view name, std::string_view account, const Installation& installation) {
  kube::Object scc = operand(name);
  scc.edit().set("users", Json::list({kube::User::service_account(installation.ns, account).name}));
  return scc;
}

kube::Object volume_group(Json device_class) {
  kube::Object group(kVolumeGroups, {"", device_class["name"].str()});
  device_class.erase("name");
  group.edit().set("spec", std::move(device_class));
  return group;
}

kube::Object storage_class(const std::string& device_class) {
  kube::Object made = operand("topolvm-CLASS");
  made.edit().set_at({"metadata", "name"}, "topolvm-" + device_class);
  made.edit().set_at({"parameters", "topolvm.cybozu.com/device-class"}, device_class);
  made.set_label(kManagedByLabel, kManagedBy);
  return made;
}

}  // namespace

Wanted wanted_for(const LvmCluster& cluster, const Installation& installation) {
  Wanted wanted;
  wanted.csi_driver = operand("topolvm.cybozu.com");
  wanted.security_constraints = {constraints_for("odf-lvm-topolvm-node", "topolvm-node", installation),
                                 constraints_for("odf-lvm-vgmanager", "vg-manager", installation)};
  wanted.daemon_sets = {daemon_set(topolvm_node(), cluster, installation),
                        daemon_set(vg_manager(cluster), cluster, installation)};
  for (const Json& device_class : cluster.device_classes()) {
    wanted.volume_groups.push_back(in_operator_namespace(volume_group(device_class), cluster, installation));
    wanted.storage_classes.push_back(storage_class(device_class["name"].str()));
  }
  return wanted;
}

}  // namespace fauxlet::controllers::lvm
