#pragma once

#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet::cdi {

Result<> check_kind(std::string_view kind);
Result<> check_device_name(std::string_view name);

}  // namespace fauxlet::cdi
