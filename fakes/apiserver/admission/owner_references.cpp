#include "fakes/apiserver/admission/owner_references.hpp"

#include <fmt/format.h>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"

namespace fauxlet::fakes::apiserver {

kube::ApiResult<> guard_owner_references(const Backend& backend, const admission::Attributes& write) {
  const Json& before = write.old_object.metadata()["ownerReferences"];
  if (!write.object || write.object.metadata()["ownerReferences"] == before) return {};
  const kube::Resource& resource = write.resource;
  const Access deletion{"delete", resource.group, resource.plural, write.subresource, write.key.ns, write.key.name, ""};
  if (write.old_object && !allows(backend.store, write.user, deletion))
    return forbid(write, "cannot set an ownerRef on a resource you can't delete: , <nil>");
  if (allows(backend.store, write.user, {"update", "*", "*", "finalizers", "", "", ""})) return {};

  for (const Json& reference : write.object.owners()) {
    constexpr std::string_view kBlocks = "blockOwnerDeletion";
    if (!reference[kBlocks].boolean() || before.item_with("uid", reference["uid"].str())[kBlocks].boolean()) continue;
    const ServedPointer owner = backend.catalog.find_by_kind(reference["apiVersion"].str(), reference["kind"].str());
    if (!owner) {
      return forbid(
          write,
          fmt::format(
              "cannot set blockOwnerDeletion in this case because cannot find RESTMapping for APIVersion {} Kind {}",
              reference["apiVersion"].str(), reference["kind"].str()));
    }
    const Access finalizing{"update",
                            owner->resource.group,
                            owner->resource.plural,
                            "finalizers",
                            owner->resource.namespaced ? write.key.ns : "",
                            reference["name"].str(),
                            ""};
    if (!allows(backend.store, write.user, finalizing)) {
      return forbid(write,
                    "cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers "
                    "on: , <nil>");
    }
  }
  return {};
}

}  // namespace fauxlet::fakes::apiserver
