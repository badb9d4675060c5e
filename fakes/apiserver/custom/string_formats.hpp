#pragma once

#include <string>
#include <string_view>

namespace fauxlet::fakes::apiserver {

/// Whether a text is of an OpenAPI `format`. Any text is of one that is not known.
bool fits_format(const std::string& text, std::string_view format);

}  // namespace fauxlet::fakes::apiserver
