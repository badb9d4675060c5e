#pragma once

#include "fakes/apiserver/backend.hpp"

namespace fauxlet::fakes::apiserver {

/// Only one who may delete an object may change its owners, and only one who may update an owner's finalizers may
/// block its deletion.
kube::ApiResult<> guard_owner_references(const Backend& backend, const admission::Attributes& write);

}  // namespace fauxlet::fakes::apiserver
