#pragma once

#include <string>
#include <vector>

#include "fakes/apiserver/backend.hpp"

// For a custom resource whose definition names a conversion webhook. An object that has the wanted version already
// is not sent.
namespace fauxlet::fakes::apiserver {

/// Gives the objects in the same order, pruned and defaulted by the schema of `api_version`.
Task<kube::ApiResult<std::vector<Json>>> convert_objects(Backend& backend, kube::Resource resource,
                                                         std::string api_version, std::vector<Json> objects);
/// The same for one object, which may be none, and must outlive the task.
Task<kube::ApiResult<>> convert_object(Backend& backend, kube::Resource resource, std::string api_version,
                                       kube::Object& object);

}  // namespace fauxlet::fakes::apiserver
