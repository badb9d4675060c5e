#include "fakes/apiserver/http/tables/json_path.hpp"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

using Found = std::vector<Json>;

bool is_quoted(std::string_view text) {
  return text.size() >= 2 && (text.front() == '\'' || text.front() == '"') && text.back() == text.front();
}

/// `test` is what stands between "?(" and ")".
bool passes_filter(const Json& item, std::string_view test) {
  test = trim(test);
  if (!test.starts_with('@') || contains(test, "?(")) return false;
  const std::size_t start = std::min(test.find_first_of("=!<>"), test.size());
  const Found left = find_by_json_path(item, trim(test.substr(1, start - 1)));
  if (left.empty() || start == test.size()) return !left.empty();

  const std::size_t end = std::min(test.find_first_not_of("=!<>", start), test.size());
  const std::string_view comparison = test.substr(start, end - start);
  const std::string_view literal = trim(test.substr(end));
  const Json right =
      is_quoted(literal) ? Json(literal.substr(1, literal.size() - 2)) : parse_json(literal).value_or(Json());
  if (comparison == "==" || comparison == "!=") return (left.front() == right) == (comparison == "==");
  const std::partial_ordering order =
      right.is_string() ? left.front().str() <=> right.str() : left.front().number() <=> right.number();
  if (std::is_eq(order)) return comparison.ends_with('=');
  return std::is_lt(order) == comparison.starts_with('<');
}

void add_member(const Json& value, std::string_view name, Found& found) {
  if (name == "*") {
    found.insert(found.end(), value.items().begin(), value.items().end());
    for (const Json::Member& member : value.members()) found.push_back(member.value);
  } else if (value.has(name)) {
    found.push_back(value[name]);
  }
}

void add_subscripted(const Json& value, std::string_view subscript, Found& found) {
  if (subscript == "*") return add_member(value, subscript, found);
  if (is_quoted(subscript))
    return add_member(value, replace_all(subscript.substr(1, subscript.size() - 2), "\\", ""), found);
  if (subscript.starts_with("?(") && subscript.ends_with(')')) {
    for (const Json& item : value.items()) {
      if (passes_filter(item, subscript.substr(2, subscript.size() - 3))) found.push_back(item);
    }
    return;
  }
  const auto size = static_cast<std::int64_t>(value.items().size());
  const auto place = [size](std::string_view text, std::int64_t fallback) {
    const std::int64_t index = text.empty() ? fallback : parse_integer(text).value_or(size);
    return std::min(index < 0 ? index + size : index, size);
  };
  const std::size_t colon = subscript.find(':');
  const std::int64_t first = place(subscript.substr(0, colon), 0);
  const std::int64_t end =
      colon == std::string_view::npos ? std::min(first + 1, size) : place(subscript.substr(colon + 1), size);
  for (std::int64_t i = first; i >= 0 && i < end; ++i) found.push_back(value.item(static_cast<std::size_t>(i)));
}

std::string take_member_name(std::string_view& path) {
  std::string name;
  for (; !path.empty() && path.front() != '.' && path.front() != '['; path.remove_prefix(1)) {
    if (path.front() == '\\' && path.size() > 1) path.remove_prefix(1);
    name += path.front();
  }
  return name;
}

}  // namespace

std::vector<Json> find_by_json_path(const Json& root, std::string_view path) {
  Found found = {root};
  while (!path.empty() && !found.empty()) {
    Found next;
    if (path.front() == '.') {
      path.remove_prefix(1);
      const std::string name = take_member_name(path);
      if (name.empty()) continue;
      for (const Json& value : found) add_member(value, name, next);
    } else {
      const std::size_t end = path.find(']', path.starts_with("[?(") ? path.find(")]") : 0);
      if (path.front() != '[' || end == std::string_view::npos) return {};
      for (const Json& value : found) add_subscripted(value, path.substr(1, end - 1), next);
      path.remove_prefix(end + 1);
    }
    found = std::move(next);
  }
  return found;
}

}  // namespace fauxlet::fakes::apiserver::http::tables
