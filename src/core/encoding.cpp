#include "src/core/encoding.hpp"

#include <utf8.h>

#include <iterator>

namespace fauxlet {

Result<std::string> decode_text(std::string bytes) {
  // As in YAML, UTF-16 is known by its byte order mark, or by the zero beside its first character.
  const bool little = bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1;
  if (little || bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) {
    const auto byte = [&bytes](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
      units += static_cast<char16_t>(little ? byte(at + 1) << 8 | byte(at) : byte(at) << 8 | byte(at + 1));
    try {
      bytes = utf8::utf16to8(units);
    } catch (const utf8::exception&) {
      return Error{"not text: it begins as UTF-16 does, but is none"};
    }
  }
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  return bytes;
}

bool is_utf8(std::string_view bytes) { return utf8::is_valid(bytes); }

std::string_view first_code_point(std::string_view text) {
  for (std::size_t length = 1; length <= 4; ++length) {
    if (is_utf8(text.substr(0, length))) return text.substr(0, length);
  }
  return text.substr(0, 1);
}

std::size_t count_code_points(std::string_view text) {
  const std::string valid = utf8::replace_invalid(text);
  return static_cast<std::size_t>(utf8::distance(valid.begin(), valid.end()));
}

std::size_t offset_of_code_point(std::string_view text, std::size_t index) {
  std::size_t offset = 0;
  for (; index > 0 && offset < text.size(); --index) offset += first_code_point(text.substr(offset)).size();
  return offset;
}

std::string_view whole_code_points(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  std::size_t length = 0;
  for (std::size_t next = 0; next <= most_bytes; next += first_code_point(text.substr(next)).size()) length = next;
  return text.substr(0, length);
}

bool append_code_point(std::string& text, char32_t code_point) {
  try {
    utf8::append(code_point, std::back_inserter(text));
    return true;
  } catch (const utf8::invalid_code_point&) {
    return false;
  }
}

}  // namespace fauxlet
