#include "fakes/apiserver/http/tables/columns.hpp"

#include <cmath>
#include <cstdint>
#include <utility>

#include "fakes/apiserver/http/tables/cells.hpp"
#include "fakes/apiserver/http/tables/json_path.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

/// Null if there is no value, or none of the column's type.
Json custom_cell(const Json& column, const Row& row) {
  const std::vector<Json> found = find_by_json_path(row.object, column["jsonPath"].str());
  if (found.empty()) return {};
  const Json& value = found.front();
  const Json& type = column["type"];
  if (type == "string") return scalar_text(value);
  if (type == "date" && value.is_string()) return parse_time(value.str()) ? time_since(value, row.now) : "<invalid>";
  if (type == "integer" && value.is_number() && !value.is_int()) {
    return std::abs(value.number()) < 9e18 ? Json(static_cast<std::int64_t>(value.number())) : Json();
  }
  const bool fits = type == "boolean" ? value.is_bool() : type != "date" && value.is_number();
  return fits ? value : Json();
}

}  // namespace

Columns builtin_columns(std::string_view kind) {
  for (const auto columns_of : {pod_columns, workload_columns, core_columns, cluster_columns, extension_columns}) {
    if (Columns columns = columns_of(kind); !columns.empty()) return columns;
  }
  Column created = text_column("Created At", ".metadata.creationTimestamp");
  created.type = "date";
  return {name_column(), created};
}

Columns custom_columns(const Json& printer_columns) {
  Columns columns = {name_column()};
  if (printer_columns.empty()) {
    columns.push_back(age_column());
    columns.back().type = "date";
  }
  for (const Json& column : printer_columns.items()) {
    columns.push_back({column["name"].str(), [column](const Row& row) { return custom_cell(column, row); },
                       column["type"].str(), static_cast<int>(column["priority"].integer()), column["format"].str(),
                       column["description"].str()});
  }
  return columns;
}

Json definitions_of(const Columns& columns) {
  Json definitions = Json::list();
  for (const Column& column : columns) {
    definitions.push(Json::map({{"name", column.name},
                                {"type", column.type},
                                {"format", column.format},
                                {"description", column.description},
                                {"priority", column.priority}}));
  }
  return definitions;
}

Json cells_of(const Columns& columns, const Row& row) {
  Json cells = Json::list();
  for (const Column& column : columns) cells.push(column.cell(row));
  return cells;
}

}  // namespace fauxlet::fakes::apiserver::http::tables
