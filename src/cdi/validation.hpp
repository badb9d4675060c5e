#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cdi {

/// The first rule that a spec breaks; it must conform to the schema.
Result<> validate_spec(const Json& spec, std::string_view newest_version);

}  // namespace fauxlet::cdi
