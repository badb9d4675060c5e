#pragma once

#include <string>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// The object in another version of its kind. A custom object changes only its `apiVersion`.
Json converted_to(const std::string& api_version, Json object);

}  // namespace fauxlet::fakes::apiserver
