#include <algorithm>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "src/core/manifest_text.hpp"

namespace fauxlet {
namespace {

/// The length of the text up to the end of its first JSON map or list; all of it if that does not end.
std::size_t length_of_json(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') quoted = !quoted;
    if (quoted && letter == '\\') ++at;
    if (quoted) continue;
    if (letter == '{' || letter == '[') ++depth;
    if ((letter == '}' || letter == ']') && --depth == 0) return at + 1;
  }
  return text.size();
}

}  // namespace

std::optional<std::vector<YamlDocument>> parse_json_stream(std::string_view text, bool refuses_duplicates) {
  std::vector<YamlDocument> documents;
  int line = 1;
  const auto skip = [&](std::size_t length) {
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  };
  while (trim(text).starts_with('{') || trim(text).starts_with('[')) {
    skip(text.find_first_of("{["));
    const std::size_t length = length_of_json(text);
    std::vector<std::string> duplicates;
    Result<Json> document = parse_json(text.substr(0, length), refuses_duplicates ? &duplicates : nullptr);
    if (!document || !duplicates.empty()) return std::nullopt;
    documents.push_back({*std::move(document), {.value = {line, 1}}});
    skip(length);
  }
  return trim(text).empty() ? std::optional(std::move(documents)) : std::nullopt;
}

}  // namespace fauxlet
