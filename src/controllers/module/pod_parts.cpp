#include "src/controllers/module/pod_parts.hpp"

#include "src/controllers/module/names.hpp"

namespace fauxlet::controllers::module {

Json helper_labels(const std::string& module_name, std::string_view component) {
  return Json::map({{kModuleNameLabel, module_name},
                    {kComponentLabel, component},
                    {"app.kubernetes.io/name", "kmm"},
                    {"app.kubernetes.io/part-of", "kmm"}});
}

Json host_volume(std::string_view name, std::string_view path, std::string_view type) {
  return Json::map({{"name", name}, {"hostPath", Json::map({{"path", path}, {"type", type}})}});
}

Json mount_of(std::string_view volume, std::string_view path) {
  return Json::map({{"name", volume}, {"mountPath", path}});
}

void use_pull_secret(Json& pod_spec, const Json& secret) {
  if (!secret.empty()) pod_spec.edit("imagePullSecrets").push(secret);
}

}  // namespace fauxlet::controllers::module
