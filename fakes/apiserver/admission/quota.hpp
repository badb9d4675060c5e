#pragma once

#include "fakes/apiserver/backend.hpp"

namespace fauxlet::fakes::apiserver {

/// Refuses a write that a ResourceQuota has no room for, or else adds it to the quotas' status. Nothing may come
/// between this and storing the write.
kube::ApiResult<> charge_quotas(Backend& backend, const admission::Attributes& write);

}  // namespace fauxlet::fakes::apiserver
