#include "reports/safe_text.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "fauxlet/core/text.hpp"

namespace fauxlet::reports {
namespace {

/// The bytes in the first character; 0 unless it is well-formed and printable.
std::size_t printable_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return (first >= ' ' && first != 0x7f) || first == '\n' || first == '\t' ? 1 : 0;

  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = first & (0x7fU >> length);
  for (const char letter : text.substr(1, length - 1)) {
    const auto next = static_cast<unsigned char>(letter);
    if (std::countl_one(next) != 1) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  // By length; anything lower is spelt too long, or is a control character.
  constexpr std::array<char32_t, 5> kLowest = {0, 0, 0xa0, 0x800, 0x10000};
  const bool no_character = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
  return code < kLowest.at(length) || no_character ? 0 : length;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    safe += length > 0 ? std::string(text.substr(0, length))
                       : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(length > 0 ? length : 1);
  }
  return safe;
}

std::string with_replacements(std::string text,
                              std::initializer_list<std::pair<std::string_view, std::string_view>> replacements) {
  for (const auto& [from, to] : replacements) text = replace_all(text, from, to);
  return text;
}

}  // namespace fauxlet::reports
