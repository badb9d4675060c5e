#pragma once

#include "fakes/apiserver/schema/schema.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Drops the fields that came after Kubernetes 1.34 and whose gates are off. Reports those that this release would
/// act on and fauxlet does not. What `object` shares with `old` is passed over.
void screen_newer_fields(Json& object, const Json& old, const Schema& schema, Platform& platform);

}  // namespace fauxlet::fakes::apiserver
