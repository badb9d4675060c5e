#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "fauxlet/cel/value.hpp"
#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {

/// Folds the operands of `&&` or `||`: the deciding value wins over errors, wherever they come.
class LogicalFold {
 public:
  explicit LogicalFold(bool deciding) : deciding_(deciding), value_(Value::of_bool(!deciding)) {}

  /// True once the rest cannot matter.
  bool add(const Value& operand);
  const Value& value() const { return value_; }

 private:
  bool deciding_;
  Value value_;
};

/// Gathers what a loop's body gives.
class LoopResult {
 public:
  explicit LoopResult(Expr::Loop loop) : loop_(loop), verdict_(loop == Expr::Loop::Exists) {}

  /// `first_local` is the item, or its index or key. True once the rest cannot matter.
  bool add(const Value& first_local, Value body);
  Value finish();

 private:
  bool fail(Value error);

  Expr::Loop loop_;
  LogicalFold verdict_;
  std::optional<Value> error_;
  std::vector<Value> keys_;
  std::vector<Value> values_;
};

}  // namespace fauxlet::cel
