#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/text.hpp"

namespace fauxlet {

/// One word of a shell command, in quotes if it needs them.
inline std::string shell_quote(std::string_view word) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

}  // namespace fauxlet
