#include <fmt/format.h>

#include <algorithm>

#include "src/controllers/module/modules/parts.hpp"

namespace fauxlet::controllers::module {
namespace {

kube::Object device_class_of(const kube::Key& module, const Json& item) {
  kube::Object made(kube::kDeviceClasses, {"", item["name"].str()});
  made.set_label(kModuleNameLabel, module.name);
  made.set_label(kModuleNamespaceLabel, module.ns);
  Json spec = Json::map();
  for (const char* key : {"selectors", "config"}) set_unless_empty(spec, key, item[key]);
  made.edit().set("spec", spec);
  return made;
}

}  // namespace

bool is_class_of(const kube::Object& device_class, const kube::Key& module) {
  const Json& labels = device_class.labels();
  return labels[kModuleNameLabel] == module.name && labels[kModuleNamespaceLabel] == module.ns;
}

void plan_device_classes(const ModuleFacts& facts, Plan& plan, Problems& problems) {
  const Json items = facts.runs(kDra) ? facts.module.plugin(kDra)["deviceClasses"] : Json();
  for (const kube::Object& present : facts.device_classes) {
    if (is_class_of(present, facts.key) && items.item_with("name", present.name()).is_null())
      plan.remove(kube::kDeviceClasses, present);
  }
  for (const Json& item : items.items()) {
    const kube::Object wanted = device_class_of(facts.key, item);
    const auto present = std::ranges::find(facts.device_classes, wanted.name(), &kube::Object::name);
    if (present == facts.device_classes.end()) {
      plan.create(kube::kDeviceClasses, wanted);
    } else if (!is_class_of(*present, facts.key)) {
      problems.push_back({"Warning", "DeviceClassTaken",
                          fmt::format("DeviceClass {} is not this Module's, and is left as it is", wanted.name())});
    } else if (present->spec() != wanted.spec()) {
      plan.update(kube::kDeviceClasses, kube::Object(Json(present->json()).set("spec", wanted.spec())));
    }
  }
}

}  // namespace fauxlet::controllers::module
