#pragma once

#include <optional>
#include <string>
#include <vector>

#include <cstdint>
#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/cel/program.hpp"
#include "fauxlet/cel/type.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// Where a node stands in its schema, as far as its rules care.
struct RulePlace {
  cel::Type::Root root = cel::Type::Root::Yes;
  /// How many values of this node an object can hold; none beneath a list or a map without a bound.
  std::optional<std::uint64_t> occurrences = 1;
  /// The path of the outermost list whose items have no earlier selves; empty if there is none.
  std::string unkeyed_list = {};
};

/// What is wrong with the rules of a whole schema, and what they can cost together.
struct RuleReport {
  FieldErrors errors;
  std::uint64_t cost = 0;
};

/// Reports a schema whose rules are too costly together.
void check_total_cost(const RuleReport& report, const FieldPath& schema, FieldErrors& errors);

/// The `x-kubernetes-validations` of one node of a custom resource's schema.
class CelRules {
 public:
  CelRules() = default;
  /// A rule that does not compile is reported, and refuses every value.
  CelRules(const Json& schema, const RulePlace& place, const FieldPath& path, RuleReport& report);

  bool empty() const { return rules_.empty(); }
  /// `old` is null if there is no earlier value. Only the rules that read it judge a value that has not changed.
  void check(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const;

 private:
  struct Rule {
    Json written;
    Result<cel::Program> program;
    std::optional<cel::Program> message;
  };

  Rule compile(const Json& written, const RulePlace& place, const FieldPath& path, RuleReport& report) const;

  cel::Type type_;
  std::string type_name_;
  std::vector<Rule> rules_;
};

}  // namespace fauxlet::fakes::apiserver
