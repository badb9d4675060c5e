#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/resource.hpp"
#include "src/controllers/module/names.hpp"

namespace fauxlet::controllers::module {

extern const kube::Resource kModules;
extern const kube::Resource kImagesConfigs;
extern const kube::Resource kNodeConfigs;

class Module : public kube::Object {
 public:
  Module() = default;
  Module(kube::Object object) : kube::Object(std::move(object)) {}

  /// It exists, and is not being deleted.
  bool live() const { return *this && !deleting(); }

  const Json& selector() const { return spec()["selector"]; }
  const Json& tolerations() const { return spec()["tolerations"]; }
  const Json& pull_secret() const { return spec()["imageRepoSecret"]; }
  const Json& loader() const { return spec()["moduleLoader"]; }
  const Json& loader_container() const { return loader()["container"]; }
  bool has_loader() const { return !loader().is_null(); }
  const std::string& version() const { return loader_container()["version"].str(); }
  const Json& plugin(const Role& role) const { return spec()[role.section]; }
  bool has_plugin(const Role& role) const { return !plugin(role).is_null(); }
  /// The DRA driver's, as the status records it; 0 if none.
  int health_port() const { return static_cast<int>(status()["dra"]["healthPort"].integer()); }

  bool targets_for_plugin(const kube::Node& node) const;
  bool targets_for_loading(const kube::Node& node) const;
};

/// An item of a NodeModulesConfig's `spec.modules` or `status.modules`, or none.
class Entry {
 public:
  Entry() = default;
  explicit Entry(Json json) : json_(std::move(json)) {}

  explicit operator bool() const { return !json_.is_null(); }
  const Json& json() const { return json_; }
  kube::Key module() const { return {json_["namespace"].str(), json_["name"].str()}; }
  const Json& config() const { return json_["config"]; }
  const std::string& kernel() const { return config()["kernelVersion"].str(); }
  const std::string& version() const { return json_["version"].str(); }
  const Json& tolerations() const { return json_["tolerations"]; }
  const std::string& boot_id() const { return json_["bootId"].str(); }

  Entry in_boot(const std::string& boot_id) const { return Entry(Json(json_).set("bootId", boot_id)); }
  /// For a status entry: the node has not been rebooted since.
  bool holds_on(const kube::Node& node) const;
  /// For a status entry: the node runs what `wanted` asks for.
  bool fulfils(const Entry& wanted, const kube::Node& node) const;

 private:
  Json json_;
};

/// A NodeModulesConfig.
class NodeConfig : public kube::Object {
 public:
  NodeConfig() = default;
  NodeConfig(kube::Object object) : kube::Object(std::move(object)) {}

  const Json& wanted_entries() const { return spec()["modules"]; }
  const Json& loaded_entries() const { return status()["modules"]; }
  Entry wanted(const kube::Key& module) const;
  Entry loaded(const kube::Key& module) const;
};

/// A ModuleImagesConfig.
class ImagesConfig : public kube::Object {
 public:
  ImagesConfig() = default;
  ImagesConfig(kube::Object object) : kube::Object(std::move(object)) {}

  const Json& states() const { return status()["imagesStates"]; }
  bool knows_of(std::string_view image) const { return states().item_with("image", image)["status"] == "Exists"; }
};

/// The Module that a pod or a DaemonSet of the operator's belongs to.
kube::Key module_of(const kube::Object& object);
bool has_role(const kube::Object& object, const Role& role);

/// As kernel mappings see it.
std::string kernel_of(const kube::Node& node);

/// A node under pressure keeps its modules, so these are a Module's tolerations and those of pressure.
Json loading_tolerations(const Json& own);

/// Leaves out what the API would: null, and an empty string, list or map.
void set_unless_empty(Json& map, std::string_view key, Json value);

}  // namespace fauxlet::controllers::module
