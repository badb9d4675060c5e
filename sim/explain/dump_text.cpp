#include "sim/explain/dump_text.hpp"

#include <algorithm>
#include <optional>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/input/field.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::sim::explain {
namespace {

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
  Result<std::string> decoded = decode_text(std::move(text));
  if (!decoded) throw InputError{{file}, decoded.error().message};
  text = *std::move(decoded);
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
