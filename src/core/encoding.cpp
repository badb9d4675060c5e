#include "src/core/encoding.hpp"

namespace fauxlet {
namespace {

void append_utf8(std::string& text, char32_t point) {
  const int tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const char32_t lead = tail == 0 ? 0 : 0xFF80U >> tail;
  text += static_cast<char>(lead | point >> (6 * tail));
  for (int byte = tail - 1; byte >= 0; --byte) text += static_cast<char>(0x80 | (point >> (6 * byte) & 0x3F));
}

}  // namespace

std::optional<std::string> from_utf16(std::string_view text) {
  if (text.size() < 2) return std::nullopt;
  const bool little = text.starts_with("\xFF\xFE") || (text[0] != '\0' && text[1] == '\0');
  const bool big = text.starts_with("\xFE\xFF") || (text[0] == '\0' && text[1] != '\0');
  if (!little && !big) return std::nullopt;

  const auto unit = [&](std::size_t at) {
    const auto byte = [&](std::size_t offset) { return char32_t{static_cast<unsigned char>(text[at + offset])}; };
    return little ? byte(1) << 8 | byte(0) : byte(0) << 8 | byte(1);
  };
  std::string narrow;
  for (std::size_t at = 0; at + 1 < text.size(); at += 2) {
    char32_t point = unit(at);
    if ((point & 0xFC00) == 0xD800 && at + 3 < text.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    append_utf8(narrow, point);
  }
  return narrow;
}

}  // namespace fauxlet
