#pragma once

#include "fakes/apiserver/verbs/call.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet::fakes::apiserver {

/// The built-in plugins, then the added ones, then mutating webhooks.
Task<kube::ApiResult<>> admit_mutating(Call& call, admission::Attributes& write);
/// The built-in plugins, then policies, then validating webhooks.
Task<kube::ApiResult<>> admit_validating(Call& call, admission::Attributes& write);
/// Both, for a write that has no validation in between.
Task<kube::ApiResult<>> admit(Call& call, admission::Attributes& write);

}  // namespace fauxlet::fakes::apiserver
