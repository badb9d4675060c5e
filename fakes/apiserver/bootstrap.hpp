#pragma once

#include "fakes/apiserver/backend.hpp"

namespace fauxlet::fakes::apiserver {

/// Stores the objects that every cluster starts with.
void bootstrap(Backend& backend);
/// Moves the API server's own Service, and the objects that describe its address, into the range of the settings.
void follow_service_range(Backend& backend);

// The standing objects are those that every cluster has and few runs look at, such as the default roles. A world that
// serves real programs has them from its start, and a simulation from when they are first needed.

bool has_standing_objects(const kube::Resource& resource);
bool needs_standing_objects(const kube::Request& request, const kube::User& user);
/// Does nothing the second time.
void provide_standing_objects(Backend& backend);

}  // namespace fauxlet::fakes::apiserver
