#pragma once

#include <cstdint>
#include <string>

#include "fakes/apiserver/api_server.hpp"

namespace fauxlet::sim {

std::int64_t version_of(const kube::Object& object);
/// The highest resourceVersion of any object.
std::int64_t latest_version(const fakes::apiserver::ApiServer& objects);

/// YAML documents that `apply` turns into the same cluster again, in an order in which it can. Left out is what a
/// cluster makes by itself: Events, objects with a controlling owner, and those unchanged since `since`.
std::string saved_state(const fakes::apiserver::ApiServer& objects, std::int64_t since);

}  // namespace fauxlet::sim
