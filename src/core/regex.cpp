#include "fauxlet/core/regex.hpp"

#include <re2/re2.h>

#include <map>

namespace fauxlet {

Result<Regex> Regex::compile(std::string_view pattern) {
  // Controllers and CEL rules compile the same few patterns for each object.
  constexpr std::size_t kKept = 128;
  thread_local std::map<std::string, Regex, std::less<>> known;
  if (const auto found = known.find(pattern); found != known.end()) return found->second;

  auto compiled = std::make_shared<const RE2>(re2::StringPiece(pattern.data(), pattern.size()), RE2::Quiet);
  if (!compiled->ok()) return Error{"error parsing regexp: " + compiled->error()};
  if (known.size() == kKept) known.clear();
  return known.emplace(pattern, Regex(std::move(compiled))).first->second;
}

bool Regex::search(std::string_view text) const {
  return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), *compiled_);
}

std::vector<std::string> Regex::groups(std::string_view text) const {
  const int count = 1 + compiled_->NumberOfCapturingGroups();
  std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(count));
  std::vector<std::string> found;
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, pieces.data(), count))
    return found;
  for (const re2::StringPiece& piece : pieces) found.emplace_back(piece.begin(), piece.end());
  return found;
}

std::string Regex::without_matches(std::string text) const {
  RE2::GlobalReplace(&text, *compiled_, "");
  return text;
}

}  // namespace fauxlet
