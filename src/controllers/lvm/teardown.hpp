#pragma once

#include <string>

#include "fauxlet/kube/client.hpp"
#include "src/controllers/lvm/wanted.hpp"

namespace fauxlet::controllers::lvm {

/// Deletes what an LVMCluster stands for, each kind only once the one before is gone. Returns the name of an object
/// that is still on its way out, or nothing when all is gone. It asks the API server, since a cache may not show yet
/// what was just created.
Task<kube::ApiResult<std::string>> tear_down(kube::Client& api, Wanted wanted, std::string ns);

}  // namespace fauxlet::controllers::lvm
