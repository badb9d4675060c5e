#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/http/tables/columns.hpp"

// The parts that the kinds' columns are made of. A path is a JSONPath such as ".spec.nodeName".
namespace fauxlet::fakes::apiserver::http::tables {

inline constexpr const char* kNone = "<none>";

Column name_column();
Column age_column();
Column text_column(std::string name, std::string_view path, std::string fallback = "");
Column number_column(std::string name, std::string_view path);
/// The size of a list or a map.
Column count_column(std::string name, std::string_view path);
/// All that the path finds, with commas.
Column list_column(std::string name, std::string_view path, std::string fallback = "");
Column wide(Column column);
Columns between_name_and_age(Columns own, const Columns& after = {});

/// "90s", "5m10s", "3d".
std::string human_duration(Duration duration);
/// "<unknown>" for what is no time.
std::string time_since(const Json& timestamp, Time now);
std::string scalar_text(const Json& value);
std::string or_else(std::string text, std::string_view fallback = kNone);
/// "a=b,c=d" for a map of labels, or "<none>".
std::string labels_text(const Json& labels);
std::string selector_text(const Json& selector);

/// Each gives nothing for a kind that it does not know.
Columns pod_columns(std::string_view kind);
Columns workload_columns(std::string_view kind);
Columns core_columns(std::string_view kind);
Columns cluster_columns(std::string_view kind);
Columns extension_columns(std::string_view kind);

}  // namespace fauxlet::fakes::apiserver::http::tables
