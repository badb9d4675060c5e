#pragma once

#include <string>
#include <vector>

#include "fauxlet/core/files.hpp"

namespace fauxlet::controllers::lvm {

/// Makes lvmd's configuration list these volume groups as device classes, and exactly one class as the default.
/// Classes that it has stay, as their volumes do. Writes nothing if nothing is missing, or if there is no group.
Result<> save_device_classes(Files& files, const std::vector<std::string>& groups);

}  // namespace fauxlet::controllers::lvm
