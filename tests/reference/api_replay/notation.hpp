#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"

// The paths and placeholders of a case file.
namespace fauxlet::api_replay {

inline constexpr std::string_view kNamespace = "check-0a1b2c3d";

/// Follows a dotted path, whose steps may be `0`, `*`, `name=pods`, `@len`, `@sorted` or `@set`.
Json pick(const Json& value, std::string_view path);
/// A null removes.
void assign(Json& value, std::string_view path, const Json& assigned);
/// Fills in `$ns`, `$i`, `$(saved.path)` and `{$times}`.
Json expand(const Json& value, const Json& saved, int index);
/// The paths of the members that differ.
Json changed_paths(const Json& before, const Json& after);
/// A line for each expectation that does not hold.
std::vector<std::string> mismatches(const Json& expected, const Json& seen);

}  // namespace fauxlet::api_replay
