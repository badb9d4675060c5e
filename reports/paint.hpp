#pragma once

#include <string>
#include <string_view>

#include "reports/console.hpp"

namespace fauxlet::reports {

inline constexpr std::string_view kRed = "31";
inline constexpr std::string_view kGreen = "32";
inline constexpr std::string_view kYellow = "33";
inline constexpr std::string_view kFaint = "2";

/// Printable, and in one of the colours above if colour is on.
std::string painted(std::string_view text, std::string_view code, Colour colour);

}  // namespace fauxlet::reports
