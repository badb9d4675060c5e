#pragma once

#include "fakes/apiserver/backend.hpp"
#include "fauxlet/admission/plugin.hpp"

namespace fauxlet::fakes::apiserver {

/// Checks the write against every bound ValidatingAdmissionPolicy that matches it.
kube::ApiResult<> enforce_policies(Backend& backend, admission::Attributes& write);

const KindRules& policy_rules();
const KindRules& policy_binding_rules();

}  // namespace fauxlet::fakes::apiserver
