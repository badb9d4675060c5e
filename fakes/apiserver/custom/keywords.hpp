#pragma once

#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Checks the OpenAPI keywords that look no deeper than the value itself. False if there is no point in looking
/// further, as the value is null or of another type.
bool check_own_keywords(const Json& schema, const Json& value, const FieldPath& path, FieldErrors& errors);

/// What no two items of a set or a keyed list may share.
Json item_identity(const Json& item, const Json& list_schema);

}  // namespace fauxlet::fakes::apiserver
