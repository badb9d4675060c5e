#pragma once

#include <functional>

#include "fauxlet/cel/value.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::cel {

/// Takes a map with a `verb`, and a `path` or else a `group`, `resource`, `subresource`, `namespace` and `name`. If it
/// has a `serviceAccount`, a list of a namespace and a name, it asks on its behalf. Gives `{allowed, reason}`.
using AccessCheck = std::function<Json(const Json& question)>;

/// An admission expression's `authorizer`, or with a question begun its `authorizer.requestResource`.
Value authorizer_value(AccessCheck check, Json question);

}  // namespace fauxlet::cel
