#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"

namespace re2 {
class RE2;
}

namespace fauxlet {

/// A regular expression in Go's syntax, which matches in linear time.
class Regex {
 public:
  static Result<Regex> compile(std::string_view pattern);
  /// For a pattern of the program's own, which must be valid.
  static Regex of(std::string_view pattern) { return *compile(pattern); }

  /// True if the expression is found anywhere in the text.
  bool search(std::string_view text) const;
  /// The first match and then each of its groups; nothing if there is no match.
  std::vector<std::string> groups(std::string_view text) const;
  std::string without_matches(std::string text) const;

 private:
  explicit Regex(std::shared_ptr<const re2::RE2> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace fauxlet
