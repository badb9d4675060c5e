#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::sim::explain {

/// The YAML or JSON documents of a text in UTF-8 or UTF-16, even if kubectl's outputs were appended to each other
/// with nothing between them. `file` is for messages. Throws InputError.
std::vector<Json> parse_dump(const std::string& file, std::string text);

}  // namespace fauxlet::sim::explain
