#pragma once

#include <fstream>
#include <string>
#include <vector>

namespace fauxlet::cel {

struct Row {
  std::string outcome;
  std::string expression;
};

/// Reads a file beside this one that has an outcome, a tab and an expression on each line.
inline std::vector<Row> read_table(const std::string& name) {
  std::ifstream file("tests/src/cel/" + name);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    const std::size_t tab = line.find('\t');
    if (!line.starts_with('#')) rows.push_back({line.substr(0, tab), line.substr(tab + 1)});
  }
  return rows;
}

}  // namespace fauxlet::cel
