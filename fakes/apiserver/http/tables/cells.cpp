#include "fakes/apiserver/http/tables/cells.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include "fakes/apiserver/http/tables/json_path.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

Cell cell_at(std::string_view path, std::function<Json(const Json&)> show) {
  return [path = std::string(path), show = std::move(show)](const Row& row) {
    const std::vector<Json> found = find_by_json_path(row.object, path);
    return show(found.empty() ? Json() : found.front());
  };
}

}  // namespace

Column name_column() {
  Column column = text_column("Name", ".metadata.name");
  column.format = "name";
  return column;
}

Column age_column() {
  return {"Age", [](const Row& row) { return time_since(row.object["metadata"]["creationTimestamp"], row.now); }};
}

Column text_column(std::string name, std::string_view path, std::string fallback) {
  return {std::move(name), cell_at(path, [fallback = std::move(fallback)](const Json& value) {
            return or_else(scalar_text(value), fallback);
          })};
}

Column number_column(std::string name, std::string_view path) {
  return {std::move(name), cell_at(path, [](const Json& value) { return value.integer(); }), "integer"};
}

Column count_column(std::string name, std::string_view path) {
  return {std::move(name), cell_at(path, [](const Json& value) { return value.size(); }), "integer"};
}

Column list_column(std::string name, std::string_view path, std::string fallback) {
  return {std::move(name), [path = std::string(path), fallback = std::move(fallback)](const Row& row) {
            std::vector<std::string> texts;
            for (const Json& value : find_by_json_path(row.object, path)) texts.push_back(scalar_text(value));
            return or_else(join(texts, ","), fallback);
          }};
}

Column wide(Column column) {
  column.priority = 1;
  return column;
}

Columns between_name_and_age(Columns own, const Columns& after) {
  own.insert(own.begin(), name_column());
  own.push_back(age_column());
  own.insert(own.end(), after.begin(), after.end());
  return own;
}

std::string human_duration(Duration duration) {
  struct Unit {
    std::int64_t seconds;
    char letter;
    /// Below this many, the next smaller unit is shown too.
    std::int64_t detailed_below;
    std::int64_t used_below;
  };
  static constexpr Unit kUnits[] = {
      {1, 's', 0, 120}, {60, 'm', 10, 180}, {3600, 'h', 8, 48}, {86'400, 'd', 8, 730}, {31'536'000, 'y', 8, INT64_MAX}};
  const std::int64_t seconds = std::chrono::duration_cast<std::chrono::seconds>(duration).count();
  if (seconds < 0) return seconds < -1 ? "<invalid>" : "0s";
  std::size_t at = 0;
  while (seconds / kUnits[at].seconds >= kUnits[at].used_below) ++at;
  const Unit& unit = kUnits[at];
  std::string text = fmt::format("{}{}", seconds / unit.seconds, unit.letter);
  if (at == 0 || seconds / unit.seconds >= unit.detailed_below) return text;
  const std::int64_t rest = seconds % unit.seconds / kUnits[at - 1].seconds;
  return rest == 0 ? text : fmt::format("{}{}{}", text, rest, kUnits[at - 1].letter);
}

std::string time_since(const Json& timestamp, Time now) {
  const std::optional<Time> then = parse_time(timestamp.str());
  return then ? human_duration(now - *then) : "<unknown>";
}

std::string scalar_text(const Json& value) { return value.is_string() || value.is_null() ? value.str() : value.dump(); }

std::string or_else(std::string text, std::string_view fallback) {
  return text.empty() ? std::string(fallback) : std::move(text);
}

std::string labels_text(const Json& labels) { return or_else(kube::LabelSelector::from_labels(labels).str()); }

std::string selector_text(const Json& selector) {
  return selector.empty() ? kNone : or_else(kube::LabelSelector::from_json(selector).str());
}

}  // namespace fauxlet::fakes::apiserver::http::tables
