#pragma once

#include <string>

#include "fauxlet/core/result.hpp"
#include "src/controllers/module/api.hpp"

namespace fauxlet::controllers::module {

/// The `config` of an entry, from the first mapping that fits the kernel; null if none does.
Result<Json> config_for_kernel(const Module& module, const std::string& kernel);

}  // namespace fauxlet::controllers::module
