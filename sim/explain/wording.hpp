#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/claim.hpp"

namespace fauxlet::sim::explain {

/// How many things of a kind an explanation names before it counts the rest.
inline constexpr std::size_t kShown = 3;

/// "a, b, c and 4 more", without repeats; "none" for none.
std::string listed(const std::vector<std::string>& names);
/// "1 device" or "2 devices".
std::string counted(std::size_t count, std::string_view noun);
/// The name that `word` may be a slip for; empty if none comes close.
std::string lookalike(std::string_view word, const std::vector<std::string>& names);
/// Compares the numbers of two versions such as "1.7.27-k3s1".
bool is_later_version(std::string_view version, std::string_view other);
/// Of the claim's allocated devices, once each.
std::vector<std::string> drivers_of(const kube::ResourceClaim& claim);

}  // namespace fauxlet::sim::explain
