#pragma once

#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Gives `value` the spelling of `model` wherever both hold the same quantity, so that they compare as equal.
void respell_quantities(Json& value, const Json& model, const Schema& schema);

}  // namespace fauxlet::fakes::apiserver
