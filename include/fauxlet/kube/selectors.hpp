#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::kube {

/// One test of a label, as in a label selector or a node selector.
struct Requirement {
  enum class Operator : std::uint8_t { In, NotIn, Exists, DoesNotExist, GreaterThan, LessThan };

  std::string key;
  Operator op = Operator::In;
  std::vector<std::string> values;

  /// From `{key, operator, values}`.
  static Result<Requirement> from_json(const Json& expression);
  bool matches(const Json& labels) const;
};

class LabelSelector {
 public:
  /// Selects everything.
  LabelSelector() = default;
  /// "app=web,tier in (gold, silver),!canary".
  static Result<LabelSelector> parse(std::string_view text);
  /// From `{matchLabels, matchExpressions}`. As in the API, `{}` selects everything and null nothing; so does
  /// a faulty expression.
  static LabelSelector from_json(const Json& selector);
  /// Selects what has all of these labels.
  static LabelSelector from_labels(const Json& labels);

  bool matches(const Json& labels) const;
  bool selects_everything() const { return !nothing_ && requirements_.empty(); }
  const std::vector<Requirement>& requirements() const { return requirements_; }
  /// The text that `parse` reads.
  std::string str() const;

 private:
  std::vector<Requirement> requirements_;
  bool nothing_ = false;
};

/// True if `labels` has every member of `wanted`.
bool has_labels(const Json& labels, const Json& wanted);

/// One term of a field selector.
struct FieldTerm {
  std::string field;
  std::string value;
  bool negated = false;
};

/// "spec.nodeName=n1,status.phase!=Failed".
Result<std::vector<FieldTerm>> parse_field_selector(std::string_view text);

}  // namespace fauxlet::kube
