#include "sim/explain/dump_text.hpp"

#include <algorithm>
#include <optional>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/scenario/field.hpp"

namespace fauxlet::sim::explain {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void append_utf8(std::string& text, char32_t point) {
  const int tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const char32_t lead = tail == 0 ? 0 : 0xFF80U >> tail;
  text += static_cast<char>(lead | point >> (6 * tail));
  for (int byte = tail - 1; byte >= 0; --byte) text += static_cast<char>(0x80 | (point >> (6 * byte) & 0x3F));
}

/// A dump starts with a byte order mark or with ASCII, so its first two bytes tell the encoding.
std::string to_utf8(std::string text) {
  if (text.size() < 2) return text;
  const bool little = text.starts_with("\xFF\xFE") || (text[0] != '\0' && text[1] == '\0');
  const bool big = text.starts_with("\xFE\xFF") || (text[0] == '\0' && text[1] != '\0');
  if (!little && !big) return text;

  const auto unit = [&](std::size_t at) {
    const auto byte = [&](std::size_t offset) { return char32_t{static_cast<unsigned char>(text[at + offset])}; };
    return little ? byte(1) << 8 | byte(0) : byte(0) << 8 | byte(1);
  };
  std::string narrow;
  for (std::size_t at = 0; at + 1 < text.size(); at += 2) {
    char32_t point = unit(at);
    if ((point & 0xFC00) == 0xD800 && at + 3 < text.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    append_utf8(narrow, point);
  }
  return narrow;
}

/// A dump that was copied from a bug report may still have its Markdown fences.
std::string without_fences(std::string text) {
  if (!text.starts_with("```") && !contains(text, "\n```")) return text;
  std::vector<std::string> lines = split(text, '\n');
  std::ranges::replace_if(lines, [](const std::string& line) { return line.starts_with("```"); }, "---");
  return join(lines, "\n");
}

/// The length of the JSON map or list with which the text starts; all of it if that does not end.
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

std::optional<std::vector<Json>> json_documents(std::string_view text) {
  std::vector<Json> documents;
  for (text = trim(text); text.starts_with('{') || text.starts_with('[');) {
    const std::size_t length = length_of_json(text);
    std::vector<std::string> duplicates;
    Result<Json> document = parse_json(text.substr(0, length), &duplicates);
    if (!document || !duplicates.empty()) return std::nullopt;
    documents.push_back(*std::move(document));
    text = trim(text.substr(length));
  }
  return text.empty() ? std::optional(documents) : std::nullopt;
}

Result<std::vector<Json>, YamlError> yaml_documents(std::string_view text) {
  auto parsed = parse_yaml_stream(text, Positions::Skip);
  if (!parsed) return parsed.error();
  std::vector<Json> documents;
  for (YamlDocument& document : *parsed) documents.push_back(std::move(document.value));
  return documents;
}

}  // namespace

std::vector<Json> parse_dump(const std::string& file, std::string text) {
  text = to_utf8(std::move(text));
  if (contains(text, kByteOrderMark)) text = replace_all(text, kByteOrderMark, "");
  text = without_fences(std::move(text));
  if (auto documents = json_documents(text)) return *std::move(documents);
  auto documents = yaml_documents(text);
  if (documents) return *std::move(documents);

  // kubectl starts each output with this key.
  auto parted = yaml_documents(replace_all(text, "\napiVersion:", "\n---\napiVersion:"));
  if (parted && std::ranges::all_of(*parted, [](const Json& each) { return each.has("kind"); }))
    return *std::move(parted);

  const auto& [position, message] = documents.error();
  if (trim(text).starts_with("Name:")) {
    throw InputError{{file}, "this looks like the output of kubectl describe; that of kubectl get -o yaml is needed"};
  }
  throw InputError{{file, position.line, position.column}, message};
}

}  // namespace fauxlet::sim::explain
