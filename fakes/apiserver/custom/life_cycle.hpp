#pragma once

#include <string>

#include "fakes/apiserver/backend.hpp"

// What Kubernetes's controllers do for a CustomResourceDefinition, done at once.
namespace fauxlet::fakes::apiserver {

/// After a definition was stored: serves its versions, and deletes its objects if it is being deleted.
void follow_definition(Backend& backend, const std::string& name);
/// After a definition was removed.
void withdraw_definition(Backend& backend, const std::string& name);
/// After a custom object was removed: lets its definition go, if that was waiting for the last one.
void finish_definition_if_empty(Backend& backend, const kube::Resource& resource);

kube::ApiResult<> check_definition_takes_objects(const Backend& backend, const kube::Resource& resource,
                                                 const std::string& name);

}  // namespace fauxlet::fakes::apiserver
