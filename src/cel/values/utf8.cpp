#include "src/cel/values/utf8.hpp"

#include <algorithm>
#include <bit>

namespace fauxlet::cel {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view sequence = first_code_point(bytes);
    const auto lead = static_cast<unsigned char>(sequence[0]);
    char32_t code_point = lead & (0x7FU >> std::countl_one(lead));
    for (const char byte : sequence.substr(1))
      code_point = code_point << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    // Only the shortest spelling is valid, and that is the one that encoding gives.
    std::string canonical;
    if (!append_code_point(canonical, code_point) || canonical != sequence) return false;
    bytes.remove_prefix(sequence.size());
  }
  return true;
}

std::size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::size_t offset_of_code_point(std::string_view text, std::size_t index) {
  std::size_t offset = 0;
  for (; index > 0 && offset < text.size(); --index) offset += first_code_point(text.substr(offset)).size();
  return offset;
}

std::string_view first_code_point(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && is_continuation(text[length])) ++length;
  return text.substr(0, length);
}

bool append_code_point(std::string& text, char32_t code_point) {
  if (code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF)) return false;
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return true;
  }
  const int continuations = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> continuations | code_point >> (6 * continuations));
  for (int index = continuations - 1; index >= 0; --index)
    text += static_cast<char>(0x80U | (code_point >> (6 * index) & 0x3FU));
  return true;
}

}  // namespace fauxlet::cel
