#include <fmt/format.h>

#include "fakes/apiserver/admission/plugins.hpp"

namespace fauxlet::fakes::apiserver {

kube::ApiResult<> apply_runtime_class(admission::Attributes& write, WriteContext& context) {
  if (!creates(write, kube::kPods)) return {};
  Json spec = write.object.spec();
  kube::Object runtime;
  if (spec.has("runtimeClassName")) {
    const std::string& name = spec["runtimeClassName"].str();
    runtime = context.objects.find(kube::kRuntimeClasses, {"", name});
    if (!runtime) return forbid(write, fmt::format(R"(pod rejected: RuntimeClass "{}" not found)", name));
  }

  const Json& overhead = runtime.json()["overhead"]["podFixed"];
  if (!spec["overhead"].empty() && spec["overhead"] != overhead) {
    return forbid(write, overhead.is_null()
                             ? "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"
                             : "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead");
  }
  if (!overhead.empty()) spec.set("overhead", overhead);

  const Json& scheduling = runtime.json()["scheduling"];
  for (const auto& [key, value] : scheduling["nodeSelector"].members()) {
    const Json& own = spec["nodeSelector"][key];
    if (!own.is_null() && own != value) {
      return forbid(
          write,
          fmt::format("conflict: runtimeClass.scheduling.nodeSelector[{0}] = {1}; pod.spec.nodeSelector[{0}] = {2}",
                      key, value.str(), own.str()));
    }
    spec.set_at({"nodeSelector", key}, value);
  }
  for (const Json& toleration : scheduling["tolerations"].items()) {
    if (!spec["tolerations"].contains(toleration)) spec.edit("tolerations").push(toleration);
  }
  write.object.edit().set("spec", std::move(spec));
  return {};
}

}  // namespace fauxlet::fakes::apiserver
