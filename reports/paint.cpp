#include "reports/paint.hpp"

#include <fmt/format.h>

namespace fauxlet::reports {

std::string printable(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool control =
        (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t') || letter == '\x7f';
    safe += control ? fmt::format("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

std::string painted(std::string_view text, std::string_view code, Colour colour) {
  return colour == Colour::On ? fmt::format("\x1b[{}m{}\x1b[0m", code, printable(text)) : printable(text);
}

}  // namespace fauxlet::reports
