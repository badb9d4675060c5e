#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace fauxlet::reports {

/// Valid UTF-8 that cannot steer a terminal and that XML allows. Any other byte is spelt out, as `\x1b`; newlines
/// and tabs stay.
std::string printable(std::string_view text);

/// Makes each replacement throughout the text, one after the other.
std::string with_replacements(std::string text,
                              std::initializer_list<std::pair<std::string_view, std::string_view>> replacements);

}  // namespace fauxlet::reports
