#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "src/cel/library/libraries.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

/// Good until the next call on this thread.
const RE2& compiled_regex(const std::string& pattern) {
  constexpr std::size_t kMostCached = 256;
  thread_local std::map<std::string, RE2> cache;
  if (cache.size() > kMostCached) cache.clear();
  return cache.try_emplace(pattern, pattern, RE2::Quiet).first->second;
}

Value regex_error(const RE2& regex) { return Value::of_error("error parsing regexp: " + regex.error()); }

Value matches_regex(Arguments in) {
  const RE2& regex = compiled_regex(in[1].text());
  return regex.ok() ? Value::of_bool(RE2::PartialMatch(in[0].text(), regex)) : regex_error(regex);
}

/// As in Go, an empty match right after another does not count.
Value find_matches(const std::string& text, const std::string& pattern, std::uint64_t limit) {
  const RE2& regex = compiled_regex(pattern);
  if (!regex.ok()) return regex_error(regex);
  std::vector<Value> found;
  std::size_t previous_end = std::string::npos;
  re2::StringPiece match;
  for (std::size_t from = 0; from <= text.size() && found.size() < limit;) {
    if (!regex.Match(text, from, text.size(), RE2::UNANCHORED, &match, 1)) break;
    if (found.size() == kLongestList) return too_large();
    const std::size_t end = static_cast<std::size_t>(match.data() - text.data()) + match.size();
    if (end != previous_end) found.push_back(Value::of_string(std::string(match.data(), match.size())));
    previous_end = end;
    from = match.empty() ? end + std::max<std::size_t>(first_code_point(std::string_view(text).substr(end)).size(), 1)
                         : end;
  }
  return Value::of_list(std::move(found));
}

Value find_first_match(Arguments in) {
  Value found = find_matches(in[0].text(), in[1].text(), 1);
  if (found.is(Value::Kind::Error)) return found;
  return found.items().empty() ? Value::of_string("") : found.items()[0];
}

/// A negative limit reads as a huge one.
Value find_all_matches(Arguments in) {
  return find_matches(in[0].text(), in[1].text(), in.size() > 2 ? in[2].unsigned_integer() : kUnbounded);
}

constexpr Function kRegexes[] = {
    {"matches", "string.(string) bool", matches_regex, Price::Match},
    {"matches", "(string, string) bool", matches_regex},
    {"find", "string.(string) string", find_first_match, Price::Find},
    {"findAll", "string.(string) list(string) | string.(string, int) list(string)", find_all_matches, Price::Find},
};

}  // namespace

std::span<const Function> regex_functions() { return kRegexes; }

Value check_regex(const std::string& pattern) {
  const RE2& regex = compiled_regex(pattern);
  return regex.ok() ? Value() : regex_error(regex);
}

}  // namespace fauxlet::cel
