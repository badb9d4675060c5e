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

/// Whether a value fits a pattern. That is open where an expression fails or an operator meets the wrong type, and
/// what is open proves nothing, under `$not` either. "And" gives the least of its parts and "or" the greatest.
enum class Fit : std::uint8_t { No, Open, Yes };

/// A description of the values that a scenario will accept; see docs/scenarios.md.
class Pattern {
 public:
  /// Throws InputError for a faulty operator, and for a key or a type that the shape does not have.
  Pattern(const Field& field, const Shape& shape);

  /// If the result is open, `why_open` is told the reason; it may be null.
  Fit fit(const Json& value, std::string* why_open = nullptr) const;
  bool matches(const Json& value) const { return fit(value) == Fit::Yes; }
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
  bool applies_to(const Json& value) const;
  const std::string& name_of_operator() const;
  Fit fit_of_operator(const Json& value, std::string* why_open) const;
  Fit fit_of_cel(const Json& value, std::string* why_open) const;
  bool pairs_up(std::span<const Json> items, Fit least, std::string* why_open) const;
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
