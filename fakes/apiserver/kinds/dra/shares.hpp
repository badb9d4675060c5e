#pragma once

#include <algorithm>
#include <span>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Whether two entries of a claim's status name the same device, or the same share of one.
inline bool is_same_share(const Json& left, const Json& right) {
  return left["device"] == right["device"] && left["pool"] == right["pool"] && left["driver"] == right["driver"] &&
         left["shareID"] == right["shareID"];
}

inline bool lists_share(std::span<const Json> entries, const Json& share) {
  return std::ranges::any_of(entries, [&](const Json& entry) { return is_same_share(entry, share); });
}

inline const Json& allocation_results(const Json& claim) { return claim["status"]["allocation"]["devices"]["results"]; }

}  // namespace fauxlet::fakes::apiserver
