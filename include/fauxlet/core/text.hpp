#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet {

/// Keeps empty parts; an empty text has none.
std::vector<std::string> split(std::string_view text, char separator);

template <class Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) joined += separator;
    joined += part;
    first = false;
  }
  return joined;
}

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// In double quotes, with escapes, as Go's %q.
std::string quote(std::string_view text);
/// `*` in the pattern stands for any run of characters.
bool matches_wildcard(std::string_view pattern, std::string_view text);

/// The whole text as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

std::string encode_base64(std::string_view bytes);
std::optional<std::string> decode_base64(std::string_view text);

/// FNV-1a: the same on every platform and in every run. Not for security.
std::uint64_t stable_hash(std::string_view bytes);

/// The candidate that takes the fewest edits to reach from `word`; empty if there are no candidates.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace fauxlet
