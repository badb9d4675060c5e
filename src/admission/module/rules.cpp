#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "src/admission/module/webhook.hpp"

namespace fauxlet::admission {
namespace {

/// What is left of a label's 63 characters beside the longest text that the operator adds.
constexpr std::size_t kLongestModuleName = 41;
constexpr std::array<std::string_view, 5> kHostPathRoots = {"/dev", "/sys", "/var", "/opt", "/run"};
constexpr std::string_view kLoaderPath = "spec.moduleLoader.container";

struct ModuleWrite {
  const kube::Object& module;
  const kube::Object& old;
  int minor_version;

  const Json& loader() const { return module.spec()["moduleLoader"]["container"]; }
};

/// Checks a list's items in order, and puts the place of the first fault before its message.
template <class Check>
Result<> check_items(const Json& list, std::string_view path, Check check) {
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Result<> checked = check(list.item(index));
    if (!checked) return Error{fmt::format("{}[{}]: {}", path, index, checked.error().message)};
  }
  return {};
}

Result<> check_version(const ModuleWrite& write) {
  const Json& before = write.old.spec()["moduleLoader"]["container"];
  const std::string& version = write.loader()["version"].str();
  if (!before.is_null() && !write.loader().is_null() && before["version"].empty() != version.empty())
    return Error{fmt::format("{}.version cannot be set or cleared once the Module has a loader", kLoaderPath)};
  if (!kube::is_label_value(version))
    return Error{fmt::format("{}.version must be a valid label value, and {} is not", kLoaderPath, quote(version))};
  return {};
}

Result<> check_name(const ModuleWrite& write) {
  const std::size_t length = write.module.name().size() + write.module.ns().size();
  if (length <= kLongestModuleName) return {};
  return Error{fmt::format("name and namespace have {} characters together; at most {} fit into the labels of a node",
                           length, kLongestModuleName)};
}

Result<> check_toleration(const Json& toleration) {
  const std::string& key = toleration["key"].str();
  const std::string& op = toleration["operator"].str();
  const std::string& value = toleration["value"].str();
  const std::string& effect = toleration["effect"].str();
  if (!key.empty() && !kube::is_qualified_name(key))
    return Error{fmt::format("key {} is no qualified name", quote(key))};
  if (key.empty() && op != "Exists") return Error{"operator must be Exists when key is empty"};
  if (toleration.has("tolerationSeconds") && effect != "NoExecute")
    return Error{"effect must be NoExecute when tolerationSeconds is set"};
  if (op == "Exists" && !value.empty()) return Error{"value must be empty when operator is Exists"};
  if (op != "Exists" && op != "Equal" && !op.empty())
    return Error{fmt::format("operator {} is neither Equal nor Exists", quote(op))};
  if (!kube::is_label_value(value)) return Error{fmt::format("value {} is no valid label value", quote(value))};
  if (!effect.empty() && effect != "NoSchedule" && effect != "PreferNoSchedule" && effect != "NoExecute")
    return Error{fmt::format("effect {} is none of NoSchedule, PreferNoSchedule and NoExecute", quote(effect))};
  return {};
}

Result<> check_tolerations(const ModuleWrite& write) {
  return check_items(write.module.spec()["tolerations"], "spec.tolerations", check_toleration);
}

Result<> check_dra(const ModuleWrite& write) {
  const Json& dra = write.module.spec()["dra"];
  if (dra.is_null()) return {};
  if (write.minor_version < kFirstMinorWithDra) {
    return Error{fmt::format("spec.dra requires Kubernetes 1.{} or later, and this cluster is 1.{}", kFirstMinorWithDra,
                             write.minor_version)};
  }
  if (!kube::is_dns_subdomain(dra["driverName"].str()))
    return Error{fmt::format("spec.dra.driverName {} is no DNS subdomain", quote(dra["driverName"].str()))};
  std::set<std::string> seen;
  return check_items(dra["deviceClasses"], "spec.dra.deviceClasses", [&](const Json& device_class) -> Result<> {
    const std::string& name = device_class["name"].str();
    if (!kube::is_dns_subdomain(name)) return Error{fmt::format("name {} is no DNS subdomain", quote(name))};
    if (!seen.insert(name).second) return Error{fmt::format("name {} is a duplicate", quote(name))};
    return {};
  });
}

Result<> check_host_path(const Json& volume) {
  if (!volume.has("hostPath")) return {};
  const std::string& path = volume["hostPath"]["path"].str();
  const auto covers = [&](std::string_view root) { return is_within(clean_path(path), root); };
  if (path.starts_with('/') && std::ranges::any_of(kHostPathRoots, covers)) return {};
  return Error{fmt::format("hostPath {} is not within any of {}", quote(path), join(kHostPathRoots, ", "))};
}

Result<> check_volumes(const ModuleWrite& write) {
  const Json& spec = write.module.spec();
  const Result<> of_dra = check_items(spec["dra"]["volumes"], "spec.dra.volumes", check_host_path);
  return of_dra ? check_items(spec["devicePlugin"]["volumes"], "spec.devicePlugin.volumes", check_host_path) : of_dra;
}

/// For what a container and a mapping both may have.
Result<> check_image_level(const Json& level, const Json& container) {
  const std::string& image = level["containerImage"].str();
  if (!image.empty() && image.find_first_of(":@") == std::string::npos)
    return Error{fmt::format("containerImage {} must have a tag or a digest", quote(image))};
  const auto is_used = [&](std::string_view key) { return !level[key].empty() || !container[key].empty(); };
  if (is_used("inTreeModuleToRemove") && is_used("inTreeModulesToRemove"))
    return Error{"inTreeModuleToRemove is deprecated, and cannot be mixed with inTreeModulesToRemove"};
  return {};
}

Result<> check_mapping(const Json& mapping, const Json& container) {
  if (mapping["literal"].empty() == mapping["regexp"].empty())
    return Error{"exactly one of literal and regexp must be set"};
  if (const Result<Regex> regex = Regex::compile(mapping["regexp"].str()); !regex)
    return Error{"invalid regexp: " + regex.error().message};
  if (mapping["containerImage"].empty() && container["containerImage"].empty())
    return Error{"containerImage must be set here or on the container"};
  return check_image_level(mapping, container);
}

/// Checks the loader's container, and then each of its mappings.
Result<> check_levels(const Json& container, Result<> (*of_container)(const Json&, const Json&),
                      Result<> (*of_mapping)(const Json&, const Json&)) {
  if (const Result<> checked = of_container(container, container); !checked)
    return Error{fmt::format("{}: {}", kLoaderPath, checked.error().message)};
  return check_items(container["kernelMappings"], fmt::format("{}.kernelMappings", kLoaderPath),
                     [&](const Json& mapping) { return of_mapping(mapping, container); });
}

Result<> check_images(const ModuleWrite& write) {
  return check_levels(write.loader(), check_image_level, check_mapping);
}

Result<> check_modprobe(const ModuleWrite& write) {
  if (write.loader().is_null()) return {};
  const auto fault = [](std::string_view text) { return Error{fmt::format("{}.modprobe: {}", kLoaderPath, text)}; };
  const Json& modprobe = write.loader()["modprobe"];
  const Json& name = modprobe["moduleName"];
  const bool raw_load = !modprobe["rawArgs"]["load"].empty();
  const bool raw_unload = !modprobe["rawArgs"]["unload"].empty();
  if (!name.empty() && (raw_load || raw_unload)) return fault("rawArgs cannot be set beside moduleName");
  if (name.empty() && !(raw_load && raw_unload))
    return fault("moduleName, or both rawArgs.load and rawArgs.unload, must be set");
  if (!modprobe.has("modulesLoadingOrder")) return {};
  const std::vector<std::string> order = modprobe["modulesLoadingOrder"].strings();
  if (order.size() < 2) return fault("modulesLoadingOrder needs at least two modules");
  if (name != order.front()) return fault("modulesLoadingOrder must start with moduleName");
  if (std::set(order.begin(), order.end()).size() != order.size()) return fault("modulesLoadingOrder repeats a module");
  return {};
}

Result<> check_sign(const Json& level, const Json& container) {
  if (!level.has("sign")) return {};
  const Json& files = level["sign"]["filesToSign"];
  if (files.empty()) return Error{"sign.filesToSign must not be empty"};
  const std::string directory = clean_path(container["modprobe"]["dirName"].str());
  return check_items(files, "sign.filesToSign", [&](const Json& file) -> Result<> {
    const std::string path = clean_path(file.str());
    if (file.str().starts_with('/') && path != directory && is_within(path, directory)) return {};
    return Error{fmt::format("{} is not beneath dirName {}", quote(file.str()), quote(directory))};
  });
}

Result<> check_signing(const ModuleWrite& write) { return check_levels(write.loader(), check_sign, check_sign); }

}  // namespace

Result<> validate_module(const kube::Object& module, const kube::Object& old, int minor_version) {
  // A Module that was stored before a rule applied must still be able to lose its finalizer.
  if (old && old.spec() == module.spec()) return {};
  const ModuleWrite write{module, old, minor_version};
  for (const auto rule : {check_version, check_name, check_tolerations, check_dra, check_volumes, check_images,
                          check_modprobe, check_signing}) {
    if (const Result<> checked = rule(write); !checked) return checked;
  }
  return {};
}

}  // namespace fauxlet::admission
