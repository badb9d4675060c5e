#pragma once

#include "fakes/apiserver/verbs/call.hpp"

namespace fauxlet::fakes::apiserver {

/// The request's body, decoded, and checked against its path.
kube::ApiResult<Json> read_body(Call& call);
/// The same for a subresource that takes another built-in kind.
kube::ApiResult<Json> read_body_as(Call& call, const kube::Resource& kind);

/// What a POST, PUT or PATCH asks to be stored in place of `current`, which may be none: decoded, defaulted and with
/// its owners, but not yet admitted.
kube::ApiResult<Revision> draft_write(Call& call, const Revision& current);

inline bool is_apply(const kube::Request& request) {
  return request.verb == kube::Verb::Patch && request.patch_type == kube::PatchType::Apply;
}

}  // namespace fauxlet::fakes::apiserver
