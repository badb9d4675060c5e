#pragma once

#include <string_view>

namespace fauxlet::fakes::apiserver {

/// An image with neither tag nor digest is `latest`; one whose name cannot be parsed has no tag at all.
bool is_latest_image(std::string_view image);

}  // namespace fauxlet::fakes::apiserver
