#include "reports/paint.hpp"

#include <fmt/format.h>

#include "reports/safe_text.hpp"

namespace fauxlet::reports {

std::string painted(std::string_view text, std::string_view code, Colour colour) {
  return colour == Colour::On ? fmt::format("\x1b[{}m{}\x1b[0m", code, printable(text)) : printable(text);
}

}  // namespace fauxlet::reports
