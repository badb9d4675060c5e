#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fauxlet {

/// In UTF-8.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The text in UTF-8; none unless it is UTF-16 that starts with a byte order mark or with ASCII.
std::optional<std::string> from_utf16(std::string_view text);

}  // namespace fauxlet
