#pragma once

#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

/// What a JSONPath finds; nothing if it cannot be read. It may have members (`.a`, `.a\.b`, `['a']`), wildcards,
/// indexes, slices, and filters that compare (`[?(@.type=="Ready")]`) or test for presence.
std::vector<Json> find_by_json_path(const Json& root, std::string_view path);

}  // namespace fauxlet::fakes::apiserver::http::tables
