#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::apiserver::http {

/// A body of the type application/vnd.kubernetes.protobuf, as the JSON of the built-in kind that its envelope names.
/// It lacks the fields that this Kubernetes 1.x does not know.
Result<Json> decode_protobuf(std::string_view bytes, int minor_version);

}  // namespace fauxlet::fakes::apiserver::http
