#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::controllers::module {

inline constexpr const char* kModuleNameLabel = "kmm.node.kubernetes.io/module.name";
inline constexpr const char* kModuleNamespaceLabel = "kmm.node.kubernetes.io/module.namespace";
inline constexpr const char* kRoleLabel = "kmm.node.kubernetes.io/role";
inline constexpr const char* kWorkerActionLabel = "kmm.node.kubernetes.io/worker-action";
inline constexpr const char* kComponentLabel = "app.kubernetes.io/component";

/// On a DRA pod, since the pod may outlast the part of the Module that names its driver.
inline constexpr const char* kDriverAnnotation = "kmm.node.kubernetes.io/dra-driver";

inline constexpr const char* kModuleFinalizer = "kmm.node.kubernetes.io/module-finalizer";
inline constexpr const char* kWorkerFinalizer = "kmm.node.kubernetes.io/nodemodulesconfig-reconciler";
inline constexpr const char* kPluginFinalizer = "kmm.node.kubernetes.io/node-labeler";

/// Where a worker finds the files of the module's image, and the node's firmware.
inline constexpr const char* kImageFiles = "/tmp";
inline constexpr const char* kFirmwareDirectory = "/lib/firmware";
/// The only boot of its node in which a worker may act.
inline constexpr const char* kBootVariable = "BOOT_ID";

/// A kind of plugin that a Module can run.
struct Role {
  /// In labels and in the names of objects.
  const char* name;
  /// In a Module's spec and status.
  const char* section;

  bool operator==(const Role& other) const { return std::string_view(name) == other.name; }
};

inline constexpr Role kDevicePlugin{"device-plugin", "devicePlugin"};
inline constexpr Role kDra{"dra", "dra"};
inline constexpr std::array kRoles{kDevicePlugin, kDra};

/// The keys of the labels that are about one Module.
class LabelKeys {
 public:
  explicit LabelKeys(const kube::Key& module) : module_(module.ns + "." + module.name) {}

  // On Nodes.
  std::string ready() const;
  std::string version_ready() const;
  std::string plugin_target(const Role& role) const;
  std::string plugin_ready(const Role& role) const;
  std::string unloading() const;
  std::string worker_version() const;
  std::string plugin_version() const;
  /// All of the above.
  std::vector<std::string> kept_on_nodes() const;
  /// The administrator's, not the operator's.
  std::string asked_version() const;

  // On NodeModulesConfigs.
  std::string configured() const;
  std::string in_use() const;

 private:
  std::string module_;
};

/// True for the labels that the operator keeps on Nodes and NodeModulesConfigs, whichever Module they are about.
/// A Module's name may contain dots, so no label is ever taken apart to find its Module.
bool is_kept_label(std::string_view key);

/// Eight characters that stand for the value, in a name or an annotation.
std::string fingerprint(const Json& value);

}  // namespace fauxlet::controllers::module
