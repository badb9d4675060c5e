#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// Reports where an OpenAPI schema is not structural, and so does not say what each part of an object is.
void check_structural(const Part& openapi);

/// Reports keywords that are not supported, or do not fit one another. `has_status` is for the status subresource.
void check_schema_keywords(const Part& openapi, bool has_status);

}  // namespace fauxlet::fakes::apiserver
