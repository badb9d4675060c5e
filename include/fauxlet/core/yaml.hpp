#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet {

/// A place in a text, counted from 1; 0 when unknown.
struct Position {
  int line = 0;
  int column = 0;
};

/// Where a value and its parts were written.
struct Layout {
  Position value;
  /// Of the key, for a map's member.
  Position key;
  std::string name;
  std::vector<Layout> children;

  /// A part that was never written has the place of its parent.
  const Layout& member(std::string_view member_name) const;
  const Layout& item(std::size_t index) const;
};

struct YamlDocument {
  Json value;
  Layout layout;
};

struct YamlError {
  Position position;
  std::string message;

  /// "FILE:LINE:COLUMN: message".
  Error in_file(std::string_view file) const;
};

enum class Positions : bool { Skip, Keep };

/// Reads YAML or JSON as kubectl does: YAML 1.1 scalars, anchors and merge keys, UTF-8 or UTF-16 with a byte
/// order mark. Empty documents are left out. Duplicate keys, deep nesting and alias bombs are refused.
Result<std::vector<YamlDocument>, YamlError> parse_yaml_stream(std::string_view text, Positions positions);

/// Reads a text that holds at most one document.
Result<Json> parse_yaml(std::string_view text);

struct YamlStyle {
  /// A list or map that fits this width on one line is written in flow style; 0 for block style throughout.
  int flow_width = 0;
  /// These keys come first in every map, in this order; the others follow sorted.
  std::vector<std::string> leading_keys;
};

std::string to_yaml(const Json& value);
std::string to_yaml(const Json& value, const YamlStyle& style);
/// One line: `{name: gpu, devices: [dev-0]}`.
std::string to_flow_yaml(const Json& value);

}  // namespace fauxlet
