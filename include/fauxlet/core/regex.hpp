#pragma once

#include <memory>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace re2 {
class RE2;
}

namespace fauxlet {

/// A regular expression in Go's syntax, which matches in linear time.
class Regex {
 public:
  static Result<Regex> compile(std::string_view pattern);

  /// True if the expression is found anywhere in the text.
  bool search(std::string_view text) const;

 private:
  explicit Regex(std::shared_ptr<const re2::RE2> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace fauxlet
