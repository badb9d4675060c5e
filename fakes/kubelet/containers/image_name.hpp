#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::kubelet {

/// Adds ":latest" to a name that has neither a tag nor a digest.
std::string with_default_tag(std::string_view image);

/// Checks `[REGISTRY/]PATH[:TAG][@DIGEST]` for the characters that each part may have.
Result<> check_image_name(std::string_view image);

}  // namespace fauxlet::fakes::kubelet
