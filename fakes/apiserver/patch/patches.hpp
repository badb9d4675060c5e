#pragma once

#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/api_error.hpp"

// Each result shares with `target` whatever the patch does not touch.
namespace fauxlet::fakes::apiserver {

/// RFC 7386.
Json merge_patch(const Json& target, const Json& patch);

/// RFC 6902.
kube::ApiResult<Json> json_patch(const Json& target, const Json& operations);

/// Kubernetes's merge patch, which merges some lists by key and takes directives such as `$patch`.
kube::ApiResult<Json> strategic_patch(const Json& target, const Json& patch, const Schema& schema);

}  // namespace fauxlet::fakes::apiserver
