#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fauxlet::cel {

bool is_utf8(std::string_view bytes);
std::size_t count_code_points(std::string_view text);
/// Where the code point with this index starts; the text's length if it has no more.
std::size_t offset_of_code_point(std::string_view text, std::size_t index);
/// The bytes of the first code point; empty for an empty text.
std::string_view first_code_point(std::string_view text);
/// False, with nothing appended, for a surrogate or a number beyond Unicode.
bool append_code_point(std::string& text, char32_t code_point);

}  // namespace fauxlet::cel
