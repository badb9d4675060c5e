#include "src/controllers/module/modules/plugin_daemon_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "fauxlet/core/files.hpp"
#include "src/controllers/module/modules/health_port.hpp"
#include "src/controllers/module/pod_parts.hpp"

namespace fauxlet::controllers::module {
namespace {

struct Presets {
  Json env;
  Json volumes;
  Json mounts;

  void share(std::string_view volume, std::string_view path, std::string_view type) {
    volumes.push(host_volume(volume, path, type));
    mounts.push(mount_of(volume, path));
  }
  void define(std::string_view name, std::string_view value) {
    env.push(Json::map({{"name", name}, {"value", value}}));
  }
  void define_from(std::string_view name, std::string_view field) {
    env.push(Json::map({{"name", name}}).set_at({"valueFrom", "fieldRef", "fieldPath"}, field));
  }
};

Presets presets_of(const Role& role, int health_port) {
  Presets presets;
  if (role == kDevicePlugin) {
    presets.share("kubelet-device-plugins", "/var/lib/kubelet/device-plugins", "Directory");
    return presets;
  }
  constexpr std::string_view kPlugins = "/var/lib/kubelet/plugins/";
  constexpr std::string_view kRegistry = "/var/lib/kubelet/plugins_registry/";
  constexpr std::string_view kCdi = "/var/run/cdi";
  presets.share("kubelet-plugins", kPlugins, "DirectoryOrCreate");
  presets.share("kubelet-plugins-registry", kRegistry, "Directory");
  presets.share("cdi", kCdi, "DirectoryOrCreate");
  presets.define_from("NODE_NAME", "spec.nodeName");
  presets.define_from("POD_UID", "metadata.uid");
  presets.define("CDI_ROOT", kCdi);
  presets.define("KUBELET_REGISTRAR_DIRECTORY_PATH", kRegistry);
  presets.define("KUBELET_PLUGINS_DIRECTORY_PATH", kPlugins);
  presets.define(kHealthPortVariable, std::to_string(health_port));
  return presets;
}

std::string name_of(const Json& item) { return item["name"].str(); }
std::string mount_path_of(const Json& mount) { return clean_path(mount["mountPath"].str()); }

/// The presets that the user has not replaced, and then the user's, which may refer to them.
Json overlay(const Json& presets, const Json& users, std::string (*identity)(const Json&)) {
  Json all;
  for (const Json& preset : presets.items()) {
    if (std::ranges::find(users.items(), identity(preset), identity) == users.items().end()) all.push(preset);
  }
  for (const Json& item : users.items()) all.push(item);
  return all;
}

Json privileged_container(Json users, const std::string& name) {
  return users.set("name", name).set("securityContext", Json::map({{"privileged", true}}));
}

Json main_container(const Json& users, const Role& role, const Presets& presets, int health_port) {
  Json container = privileged_container(users, role.name);
  set_unless_empty(container, "env", overlay(presets.env, users["env"], name_of));
  container.set("volumeMounts", overlay(presets.mounts, users["volumeMounts"], mount_path_of));
  if (role != kDra || health_port == 0) return container;
  // Declared, so that the scheduler keeps apart two pods that want it.
  container.edit("ports").push(
      Json::map({{"name", "healthcheck"}, {"containerPort", health_port}, {"hostPort", health_port}}));
  container.set("livenessProbe", Json::map({{"grpc", Json::map({{"port", health_port}, {"service", "liveness"}})},
                                            {"initialDelaySeconds", 30},
                                            {"periodSeconds", 10},
                                            {"timeoutSeconds", 5},
                                            {"failureThreshold", 3}}));
  return container;
}

void place_plugin(const Module& module, const Role& role, Json& spec) {
  const LabelKeys keys(module.key());
  if (module.has_loader()) {
    Json selector = Json::map({{keys.ready(), ""}, {keys.plugin_target(role), ""}});
    set_unless_empty(selector, keys.plugin_version(), module.version());
    spec.set("nodeSelector", selector);
    return;
  }
  set_unless_empty(spec, "nodeSelector", module.selector());
  // The Module may have had a loader, whose kernel module the plugin would hold.
  const Json absent = Json::map({{"key", keys.unloading()}, {"operator", "DoesNotExist"}});
  spec.edit_at({"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"})
      .push(Json::map({{"matchExpressions", Json::list({absent})}}));
}

Json plugin_pod_spec(const Module& module, const Role& role, int health_port) {
  const Json& plugin = module.plugin(role);
  const Presets presets = presets_of(role, health_port);
  Json spec = Json::map({{"priorityClassName", "system-node-critical"},
                         {"containers", Json::list({main_container(plugin["container"], role, presets, health_port)})},
                         {"volumes", overlay(presets.volumes, plugin["volumes"], name_of)}});
  if (plugin.has("initContainer"))
    spec.edit("initContainers").push(privileged_container(plugin["initContainer"], fmt::format("{}-init", role.name)));
  if (role == kDra) spec.set("hostNetwork", true);
  for (const char* key : {"serviceAccountName", "automountServiceAccountToken"})
    set_unless_empty(spec, key, plugin[key]);
  set_unless_empty(spec, "tolerations", module.tolerations());
  use_pull_secret(spec, module.pull_secret());
  place_plugin(module, role, spec);
  return spec;
}

}  // namespace

kube::Object plugin_daemon_set(const Module& module, const Role& role, int health_port) {
  Json labels = Json::map({{kModuleNameLabel, module.name()}, {kRoleLabel, role.name}});
  set_unless_empty(labels, LabelKeys(module.key()).plugin_version(), module.version());
  Json pod = Json::map({{"metadata", Json::map({{"labels", labels}, {"finalizers", Json::list({kPluginFinalizer})}})},
                        {"spec", plugin_pod_spec(module, role, health_port)}});
  if (role == kDra) pod.set_at({"metadata", "annotations", kDriverAnnotation}, module.plugin(role)["driverName"]);

  const std::string stem = fmt::format("{}-{}-", module.name(), role.name);
  kube::Object made(kube::kDaemonSets, {module.ns(), stem + fingerprint(Json::list({module.uid(), module.version()}))});
  made.edit().edit("metadata").set("generateName", stem).set("labels", labels);
  made.edit().set("spec", Json::map({{"selector", Json::map({{"matchLabels", labels}})}, {"template", pod}}));
  made.set_controller(module);
  return made;
}

}  // namespace fauxlet::controllers::module
