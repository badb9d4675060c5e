#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

std::int64_t length_of(std::string_view text) { return static_cast<std::int64_t>(count_code_points(text)); }
std::size_t offset_at(std::string_view text, std::int64_t index) {
  return offset_of_code_point(text, static_cast<std::size_t>(index));
}
bool is_position(std::string_view text, std::int64_t index) { return index >= 0 && index <= length_of(text); }
Value out_of_range(std::int64_t index) { return Value::of_error(fmt::format("index out of range: {}", index)); }

/// memmem() takes linear time, which string::find() does not promise.
std::size_t find_text(std::string_view text, std::string_view part, std::size_t from = 0) {
  const void* found = ::memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

std::size_t find_last_text(std::string_view text, std::string_view part) {
  const std::size_t found = find_text(std::string(text.rbegin(), text.rend()), std::string(part.rbegin(), part.rend()));
  return found == std::string_view::npos ? found : text.size() - found - part.size();
}

Value char_at(Arguments in) {
  const std::string_view text = in[0].text();
  if (!is_position(text, in[1].integer())) return out_of_range(in[1].integer());
  return Value::of_string(std::string(first_code_point(text.substr(offset_at(text, in[1].integer())))));
}

template <bool Backwards>
Value index_of_text(Arguments in) {
  const std::string_view text = in[0].text();
  const std::string_view part = in[1].text();
  const std::int64_t start = in.size() > 2 ? in[2].integer() : Backwards ? length_of(text) : 0;
  if (part.empty()) return Value::of_int(start);
  if (start < 0) return out_of_range(start);
  if (in.size() > 2 && start >= length_of(text)) return Value::of_int(-1);
  const std::size_t from = offset_at(text, start);
  const std::size_t found =
      Backwards ? find_last_text(text.substr(0, from + part.size()), part) : find_text(text, part, from);
  return Value::of_int(found == std::string_view::npos ? -1 : length_of(text.substr(0, found)));
}

/// The specification makes a start beyond the end an error; Kubernetes finds nothing there.
template <bool Backwards>
Value strict_index_of_text(Arguments in) {
  return is_position(in[0].text(), in[2].integer()) ? index_of_text<Backwards>(in) : out_of_range(in[2].integer());
}

Value upper_ascii(Arguments in) {
  std::string text = in[0].text();
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return Value::of_string(std::move(text));
}

/// A negative or missing limit is none.
std::uint64_t limit_at(Arguments in, std::size_t position) {
  return position < in.size() && in[position].integer() >= 0 ? in[position].unsigned_integer() : kUnbounded;
}

Value replace_text(Arguments in) {
  const std::string_view text = in[0].text();
  const std::string_view from = in[1].text();
  std::string result;
  std::size_t done = 0;
  std::size_t search = 0;
  for (std::uint64_t left = limit_at(in, 3); left > 0 && search <= text.size(); --left) {
    const std::size_t found = find_text(text, from, search);
    if (found == std::string_view::npos) break;
    result.append(text.substr(done, found - done)).append(in[2].text());
    if (result.size() > kLongestString) return too_large();
    done = found + from.size();
    search = from.empty() ? done + std::max<std::size_t>(first_code_point(text.substr(done)).size(), 1) : done;
  }
  return Value::of_string(result.append(text.substr(done)));
}

Value split_text(Arguments in) {
  std::string_view rest = in[0].text();
  const std::string_view separator = in[1].text();
  const std::uint64_t limit = limit_at(in, 2);
  if (limit == 0 || (rest.empty() && separator.empty())) return Value::of_list({});
  std::vector<Value> parts;
  while (parts.size() + 1 < limit) {
    const std::size_t end = separator.empty() ? first_code_point(rest).size() : find_text(rest, separator);
    if (end >= rest.size()) break;
    if (parts.size() == kLongestList) return too_large();
    parts.push_back(Value::of_string(std::string(rest.substr(0, end))));
    rest.remove_prefix(end + separator.size());
  }
  parts.push_back(Value::of_string(std::string(rest)));
  return Value::of_list(std::move(parts));
}

Value substring(Arguments in) {
  const std::string& text = in[0].text();
  const std::int64_t start = in[1].integer();
  const std::int64_t end = in.size() > 2 ? in[2].integer() : length_of(text);
  if (in.size() > 2 && start > end)
    return Value::of_error(fmt::format("invalid substring range. start: {}, end: {}", start, end));
  if (!is_position(text, start)) return out_of_range(start);
  if (!is_position(text, end)) return out_of_range(end);
  return Value::of_string(text.substr(0, offset_at(text, end)).substr(offset_at(text, start)));
}

Value trim_spaces(Arguments in) {
  constexpr std::string_view kSpaces =
      " \t\n\v\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029"
      "\u202f\u205f\u3000";
  const std::string_view text = in[0].text();
  std::size_t start = text.size();
  std::size_t end = text.size();
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view character = first_code_point(text.substr(offset));
    if (!contains(kSpaces, character)) {
      start = std::min(start, offset);
      end = offset + character.size();
    }
    offset += character.size();
  }
  return Value::of_string(std::string(text.substr(start, end - start)));
}

Value join_texts(Arguments in) {
  std::string joined;
  for (const Value& item : in[0].items()) {
    if (!item.is(Value::Kind::String)) return Value::of_error("join: invalid input: " + item.type_name());
    if (in.size() > 1 && &item != in[0].items().data()) joined += in[1].text();
    joined += item.text();
    if (joined.size() > kLongestString) return too_large();
  }
  return Value::of_string(std::move(joined));
}

Value quote_text(Arguments in) {
  constexpr std::string_view kSpecial = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view kLetters = "abfnrtv\\\"";
  std::string quoted = "\"";
  for (const char c : in[0].text()) {
    const std::size_t special = kSpecial.find(c);
    if (special != std::string_view::npos) quoted += '\\';
    quoted += special != std::string_view::npos ? kLetters[special] : c;
  }
  return Value::of_string(quoted + '"');
}

Value reverse_text(Arguments in) {
  std::string_view rest = in[0].text();
  std::string reversed(rest.size(), ' ');
  while (!rest.empty()) {
    const std::string_view character = first_code_point(rest);
    rest.remove_prefix(character.size());
    character.copy(reversed.data() + rest.size(), character.size());
  }
  return Value::of_string(std::move(reversed));
}

constexpr Function kStrings[] = {
    {"contains", "string.(string) bool",
     [](Arguments in) { return Value::of_bool(find_text(in[0].text(), in[1].text()) != std::string::npos); },
     Price::Substring},
    {"startsWith", "string.(string) bool",
     [](Arguments in) { return Value::of_bool(in[0].text().starts_with(in[1].text())); }, Price::Affix},
    {"endsWith", "string.(string) bool",
     [](Arguments in) { return Value::of_bool(in[0].text().ends_with(in[1].text())); }, Price::Affix},
    {"charAt", "string.(int) string", char_at},
    {"indexOf", "string.(string) int", index_of_text<false>, Price::Traverse},
    {"indexOf", "string.(string, int) int", index_of_text<false>, Price::Traverse, Environment::Dialect::Kubernetes},
    {"indexOf", "string.(string, int) int", strict_index_of_text<false>, Price::Traverse,
     Environment::Dialect::Unchecked},
    {"lastIndexOf", "string.(string) int", index_of_text<true>, Price::Traverse},
    {"lastIndexOf", "string.(string, int) int", index_of_text<true>, Price::Traverse, Environment::Dialect::Kubernetes},
    {"lastIndexOf", "string.(string, int) int", strict_index_of_text<true>, Price::Traverse,
     Environment::Dialect::Unchecked},
    {"lowerAscii", "string.() string", [](Arguments in) { return Value::of_string(to_lower(in[0].text())); },
     Price::Rewrite},
    {"upperAscii", "string.() string", upper_ascii, Price::Rewrite},
    {"replace", "string.(string, string) string | string.(string, string, int) string", replace_text, Price::Replace},
    {"split", "string.(string) list(string) | string.(string, int) list(string)", split_text, Price::Split},
    {"substring", "string.(int) string | string.(int, int) string", substring, Price::Rewrite},
    {"trim", "string.() string", trim_spaces, Price::Rewrite},
    {"join", "list(string).() string | list(string).(string) string", join_texts, Price::Join},
    {"strings.quote", "(string) string", quote_text, Price::Quote},
    {"reverse", "string.() string", reverse_text, Price::Rewrite, Environment::Dialect::Unchecked},
};

}  // namespace

std::span<const Function> string_functions() { return kStrings; }

}  // namespace fauxlet::cel
