#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet {

/// Deeper JSON and YAML are refused, so that code which walks a value may recurse.
inline constexpr int kMaxNesting = 1000;

/// Of two members with one key the later counts; `duplicates`, if given, gets their paths ("data.k").
Result<Json> parse_json(std::string_view text, std::vector<std::string>* duplicates = nullptr);

nlohmann::json to_nlohmann(const Json& value);
Json from_nlohmann(const nlohmann::json& value);

}  // namespace fauxlet
