#pragma once

#include <string>

#include "fakes/apiserver/backend.hpp"
#include "fakes/apiserver/http/offers.hpp"
#include "fauxlet/core/json.hpp"

// The documents have fields, types, list keys and patch strategies, but no prose for built-in kinds.
namespace fauxlet::fakes::apiserver::http::openapi {

Json v3_document(const Backend& backend, const GroupVersion& version);
Json v2_document(const Backend& backend);
/// What clients read of a v2 document, as the message `openapi.v2.Document`.
std::string v2_protobuf(const Json& document);

}  // namespace fauxlet::fakes::apiserver::http::openapi
