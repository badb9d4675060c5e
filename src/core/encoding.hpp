#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet {

/// In UTF-8.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Turns the bytes of a file in UTF-8 or UTF-16 into UTF-8 without a byte order mark.
Result<std::string> decode_text(std::string bytes);

bool is_utf8(std::string_view bytes);
/// The bytes of the first code point. A byte that begins none is taken for one.
std::string_view first_code_point(std::string_view text);
std::size_t count_code_points(std::string_view text);
/// Where the code point with this index starts; the text's length if it has no more.
std::size_t offset_of_code_point(std::string_view text, std::size_t index);
/// The longest start of the text that has at most this many bytes and cuts no code point in two.
std::string_view whole_code_points(std::string_view text, std::size_t most_bytes);
/// False, with nothing appended, for a surrogate or a number beyond Unicode.
bool append_code_point(std::string& text, char32_t code_point);

}  // namespace fauxlet
