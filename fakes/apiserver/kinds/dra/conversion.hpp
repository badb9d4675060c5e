#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Gives the object the shape of another version. Only `resource.k8s.io/v1beta1` has a shape of its own: a request
/// holds the members of `exactly` itself, and a device holds all but its name under `basic`.
void reshape_dra_object(std::string_view api_version, Json& object);

/// Gives the spec of a claim, a template or a slice the later shape, if it has that of v1beta1.
void upgrade_dra_spec(std::string_view kind, Json& object);

}  // namespace fauxlet::fakes::apiserver
