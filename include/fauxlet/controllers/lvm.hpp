#pragma once

#include "fauxlet/core/process.hpp"
#include "fauxlet/system.hpp"

namespace fauxlet::controllers::lvm {

/// The LVM operator's image. The container's command picks the operator (`/manager`, the default), the volume group
/// manager (`/vgmanager`) or the wait for lvmd's configuration.
Task<int> run(Process& process);

/// The operator with its manifests, as "lvm-operator".
System system();

}  // namespace fauxlet::controllers::lvm
