#include "fauxlet/core/regex.hpp"

#include <re2/re2.h>

namespace fauxlet {

Result<Regex> Regex::compile(std::string_view pattern) {
  auto compiled = std::make_shared<const RE2>(re2::StringPiece(pattern.data(), pattern.size()), RE2::Quiet);
  if (!compiled->ok()) return Error{"error parsing regexp: " + compiled->error()};
  return Regex(std::move(compiled));
}

bool Regex::search(std::string_view text) const {
  return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), *compiled_);
}

}  // namespace fauxlet
