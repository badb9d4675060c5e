#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"

namespace fauxlet {

/// What an unquoted scalar means to kubectl: YAML 1.1, less its base-60 numbers and timestamps.
Json resolve_plain_scalar(std::string_view text);

}  // namespace fauxlet
