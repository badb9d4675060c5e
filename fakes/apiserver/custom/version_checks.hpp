#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

void check_conversion(const Part& conversion);
/// What each version of a definition has besides its schema: columns, selectable fields and subresources.
void check_version_extras(const Part& spec);
/// The schema of the field at a path such as ".spec.size" or ".labels['a.b']"; null if there is none.
Json schema_at(const Json& openapi, std::string_view path);

}  // namespace fauxlet::fakes::apiserver
