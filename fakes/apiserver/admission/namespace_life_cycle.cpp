#include <fmt/format.h>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/kinds/checks/formats.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/probe.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

const Probe kCreationInTerminatingNamespace("admission/namespace-terminating",
                                            "A creation was refused because its namespace is being deleted");

}  // namespace

kube::ApiResult<> guard_namespace_life_cycle(const admission::Attributes& write, WriteContext& context) {
  if (write.operation == admission::Operation::Delete && write.resource == kube::kNamespaces &&
      is_one_of(write.key.name, {"default", "kube-system", "kube-public"})) {
    return forbid(write, "this namespace may not be deleted");
  }
  const bool is_review = write.resource.plural == "localsubjectaccessreviews";
  if (write.operation != admission::Operation::Create || !write.resource.namespaced || is_review) return {};

  const kube::Object home = context.objects.find(kube::kNamespaces, {"", write.key.ns});
  if (!home) return refusal::not_found(kube::kNamespaces, write.key.ns);
  if (home.status()["phase"] != "Terminating") return {};

  context.executor().reach(kCreationInTerminatingNamespace);
  kube::ApiError error = forbid(
      write, fmt::format("unable to create new content in namespace {} because it is being terminated", write.key.ns));
  error.details.edit("causes").push(
      Json::map({{"reason", "NamespaceTerminating"},
                 {"message", fmt::format("namespace {} is being terminated", write.key.ns)},
                 {"field", "metadata.namespace"}}));
  return error;
}

}  // namespace fauxlet::fakes::apiserver
