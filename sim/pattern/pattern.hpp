#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fauxlet/cel/program.hpp"
#include "fauxlet/core/regex.hpp"
#include "reports/run_record.hpp"
#include "sim/input/field.hpp"
#include "sim/input/shape.hpp"

namespace fauxlet::sim {

/// A description of the values that a scenario will accept; see docs/scenarios.md.
class Pattern {
 public:
  /// Throws InputError for a faulty operator, and for a key or a type that the shape does not have.
  Pattern(const Field& field, const Shape& shape);

  bool matches(const Json& value) const;
  /// True if it says that something is absent or false, which may hold merely because it is early.
  bool denies() const;
  /// Its fields, down to the lists and operators, beside those of the value.
  std::vector<reports::ComparedField> compare(const Json& value) const;

 private:
  enum class Form : std::uint8_t {
    Equal,
    Map,
    List,
    AllOf,
    Contains,
    Matches,
    Length,
    Not,
    AnyOf,
    Ordered,
    Every,
    Cel
  };

  Pattern(const std::string& name, const Field& argument, const Shape& shape);
  void add_parts(const Field& list, const Shape& shape);
  bool pairs_up(std::span<const Json> items) const;
  bool holds_cel(const Json& value) const;
  void compare_into(const Json& value, const std::string& path, std::vector<reports::ComparedField>& rows) const;

  Form form_ = Form::Equal;
  /// As it was written; for an operator, its argument.
  Json source_;
  /// For a map, in the order of its keys.
  std::vector<Pattern> parts_;
  std::optional<Regex> regex_;
  std::optional<cel::Program> program_;
};

}  // namespace fauxlet::sim
