#pragma once

#include <string_view>

#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

inline constexpr std::string_view kEphemeralContainersSubresource = "ephemeralcontainers";

/// The old pod with the written one's ephemeral containers, which is all that the subresource changes.
Json with_ephemeral_containers_of(const Json& written, const Json& old);
void validate_ephemeral_containers(const Json& pod, const Json& old, FieldErrors& errors);

}  // namespace fauxlet::fakes::apiserver
