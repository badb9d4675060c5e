#pragma once

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cdi {

/// The first rule that a spec breaks; it must conform to the schema.
Result<> validate_spec(const Json& spec);

}  // namespace fauxlet::cdi
