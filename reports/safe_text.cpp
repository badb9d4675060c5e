#include "reports/safe_text.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::reports {
namespace {

/// False for control characters, and for the two code points that XML does not allow.
bool is_printable(std::string_view character) {
  if (character < " ") return character == "\n" || character == "\t";
  const bool controls = character >= "\x7f" && character < "\u00a0";
  return !controls && character != "\ufffe" && character != "\uffff" && is_utf8(character);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::string_view character = first_code_point(text);
    const bool kept = is_printable(character);
    safe += kept ? std::string(character) : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(kept ? character.size() : 1);
  }
  return safe;
}

std::string with_replacements(std::string text,
                              std::initializer_list<std::pair<std::string_view, std::string_view>> replacements) {
  for (const auto& [from, to] : replacements) text = replace_all(text, from, to);
  return text;
}

}  // namespace fauxlet::reports
