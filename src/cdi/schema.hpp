#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cdi {

/// JSON or YAML, whatever the file is called.
Result<Json> parse_document(std::string_view text);

/// Refuses unknown fields and wrong types. Like the CDI library it takes keys in any case, and numbers and
/// booleans for strings; the result has the proper keys and types, and no nulls.
Result<Json> conform_to_schema(const Json& document);

}  // namespace fauxlet::cdi
