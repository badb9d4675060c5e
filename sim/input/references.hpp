#pragma once

#include "fakes/apiserver/api_server.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

class Kinds;

// A reference reads "${{ pod/trainer .metadata.uid }}". A string that is nothing else takes the field's type.

/// True if there is one anywhere within the value.
bool has_references(const Json& value);
/// Throws InputError for one that is malformed or names an unknown kind.
void check_references(const Field& value, const Kinds& kinds);
/// The value with every reference replaced by what its field holds now.
Result<Json> resolve_references(const Json& value, const fakes::apiserver::ApiServer& objects);

}  // namespace fauxlet::sim
