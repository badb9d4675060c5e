#pragma once

#include <string_view>

#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

extern const kube::Resource kSigningRequests;
inline constexpr std::string_view kApprovalSubresource = "approval";

/// The request as it was, but for the metadata and the conditions of `written`.
Json with_approval_of(const Json& written, const Json& old, Time now);
void validate_approval(const Json& request, const Json& old, FieldErrors& errors);

}  // namespace fauxlet::fakes::apiserver
