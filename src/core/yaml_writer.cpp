#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "src/core/yaml_scalar.hpp"

namespace fauxlet {
namespace {

bool is_letter_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'); }

/// Errs towards quotes, so that every YAML 1.1 parser reads the same string, in flow style too.
bool may_stand_plain(std::string_view text) {
  if (text.empty() || text.back() == ' ') return false;
  if (!is_letter_or_digit(text.front()) && text.front() != '/' && text.front() != '$') return false;
  const auto is_safe = [](char c) { return is_letter_or_digit(c) || contains("-_./=$ ", std::string_view(&c, 1)); };
  const bool could_be_date = text.find_first_not_of("0123456789-") == std::string_view::npos;
  return std::ranges::all_of(text, is_safe) && !could_be_date && resolve_plain_scalar(text).is_string();
}

std::string scalar_text(const Json& value) {
  return value.is_string() && may_stand_plain(value.str()) ? value.str() : value.dump();
}

class YamlWriter {
 public:
  explicit YamlWriter(const YamlStyle& style) : style_(style) {}

  std::string flow(const Json& value) const {
    std::vector<std::string> parts;
    if (value.is_list()) {
      for (const Json& item : value.items()) parts.push_back(flow(item));
      return "[" + join(parts, ", ") + "]";
    }
    if (!value.is_map()) return scalar_text(value);
    for (const Json::Member* member : ordered(value))
      parts.push_back(scalar_text(member->key) + ": " + flow(member->value));
    return "{" + join(parts, ", ") + "}";
  }

  std::string document(const Json& value) {
    if (value.size() == 0) return flow(value) + "\n";
    block(value, 0, "");
    return std::move(text_);
  }

 private:
  std::vector<const Json::Member*> ordered(const Json& map) const {
    std::vector<const Json::Member*> members;
    for (const Json::Member& member : map.members()) members.push_back(&member);
    std::ranges::stable_sort(members, {}, [&](const Json::Member* member) {
      return std::ranges::find(style_.leading_keys, member->key) - style_.leading_keys.begin();
    });
    return members;
  }

  /// Writes `head` and the value on one line, if that is allowed.
  bool one_line(const std::string& head, const Json& value) {
    if (value.size() > 0 && style_.flow_width == 0) return false;
    const std::string line = head + flow(value);
    if (value.size() > 0 && std::ssize(line) > style_.flow_width) return false;
    text_ += line + "\n";
    return true;
  }

  /// `margin` starts the first line, and may hold the dashes of the lists that open on it.
  void block(const Json& value, std::size_t indent, std::string margin) {
    for (const Json& item : value.items()) {
      if (!one_line(margin + "- ", item)) block(item, indent + 2, margin + "- ");
      margin.assign(indent, ' ');
    }
    for (const Json::Member* member : ordered(value)) {
      const std::string head = margin + scalar_text(member->key) + ":";
      if (!one_line(head + " ", member->value)) {
        text_ += head + "\n";
        block(member->value, indent + 2, std::string(indent + 2, ' '));
      }
      margin.assign(indent, ' ');
    }
  }

  const YamlStyle& style_;
  std::string text_;
};

}  // namespace

std::string to_yaml(const Json& value) { return to_yaml(value, YamlStyle()); }

std::string to_yaml(const Json& value, const YamlStyle& style) { return YamlWriter(style).document(value); }

std::string to_flow_yaml(const Json& value) {
  const YamlStyle style;
  return YamlWriter(style).flow(value);
}

}  // namespace fauxlet
