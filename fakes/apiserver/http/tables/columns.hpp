#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"

// What `kubectl get` prints.
namespace fauxlet::fakes::apiserver::http::tables {

struct Row {
  const Json& object;
  Time now;

  const Json& spec() const { return object["spec"]; }
  const Json& status() const { return object["status"]; }
};

using Cell = std::function<Json(const Row&)>;

struct Column {
  std::string name;
  Cell cell;
  std::string type = "string";
  /// Above 0, it is shown only with `-o wide`.
  int priority = 0;
  std::string format;
  std::string description;
};

using Columns = std::vector<Column>;

/// A kind without columns of its own has its name and creation time.
Columns builtin_columns(std::string_view kind);
/// From a definition's `additionalPrinterColumns`.
Columns custom_columns(const Json& printer_columns);

Json definitions_of(const Columns& columns);
Json cells_of(const Columns& columns, const Row& row);

}  // namespace fauxlet::fakes::apiserver::http::tables
