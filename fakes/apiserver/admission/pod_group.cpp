#include <fmt/format.h>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

kube::ApiResult<> require_workload_of_group(const admission::Attributes& write, WriteContext& context) {
  if (write.operation != admission::Operation::Create || write.resource.kind != "PodGroup") return {};
  const Json& reference = write.object.spec()["podGroupTemplateRef"]["workload"];
  if (reference.is_null() || write.resource.group != "scheduling.k8s.io") return {};

  const std::string& name = reference["workloadName"].str();
  const std::string& wanted = reference["podGroupTemplateName"].str();
  const kube::Object workload =
      context.objects.find({.group = write.resource.group, .plural = "workloads"}, {write.key.ns, name});
  if (!workload || workload.deleting()) {
    return forbid(write, fmt::format("PodGroup rejected: Workload {} {}", quote(name),
                                     workload ? "is being deleted" : "not found"));
  }
  if (!workload.spec()["podGroupTemplates"].item_with("name", wanted).is_null()) return {};
  return forbid(write, fmt::format("PodGroup rejected: PodGroupTemplate {} not found in Workload {}", quote(wanted),
                                   quote(name)));
}

}  // namespace fauxlet::fakes::apiserver
