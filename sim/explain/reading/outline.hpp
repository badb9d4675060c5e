#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/schema/schema.hpp"
#include "sim/explain/reading/lines.hpp"

namespace fauxlet::sim::explain {

/// A line of `kubectl describe`, with those that are indented beneath it.
struct Outline {
  /// Reads up to the Events, the next object or the first line of prose; `length` is how many lines that is.
  static Outline of(Lines lines, std::size_t& length);

  /// An empty one if there is no such child.
  const Outline& operator[](std::string_view child) const;
  bool has(std::string_view child) const { return !(*this)[child].key.empty(); }
  /// For a kind that kubectl has no describer for: it then prints every field, with its name in words.
  Json as(const fakes::apiserver::Schema& schema) const;

  /// All of a line that has no colon.
  std::string key;
  std::string value;
  std::vector<Outline> children;
};

}  // namespace fauxlet::sim::explain
