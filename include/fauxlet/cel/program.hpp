#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/cel/type.hpp"
#include "fauxlet/cel/value.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cel {

/// What Kubernetes lets one evaluation of one expression cost.
inline constexpr std::uint64_t kCostLimit = 1'000'000;

struct Variable {
  std::string name;
  Type type = {};
};

struct Environment {
  enum class Dialect : std::uint8_t {
    /// Checks types, and offers just what the API server does.
    Kubernetes,
    /// The language as its specification has it: no check before evaluation, so literals may mix types.
    Unchecked,
  };
  std::vector<Variable> variables;
  Dialect dialect = Dialect::Kubernetes;
  /// Kubernetes offers `cel.bind` to device selectors, but not to CRD rules or policies. The unchecked dialect has it.
  bool offers_bind = false;
  /// `slice`, `flatten`, `distinct` and the like, which a new expression may use from Kubernetes 1.35 on.
  bool offers_list_functions = false;
  /// For device selectors, under DRAListTypeAttributes.
  bool offers_includes = false;
};

struct Binding {
  std::string_view name;
  Value value;
};

struct Evaluation {
  /// Fails in Kubernetes's words, such as "no such key: tier".
  Result<Value> value;
  /// For callers that spread a budget over several expressions.
  std::uint64_t cost = 0;
  /// The error is that of a limit, such as the cost's, and says nothing about the input.
  bool cancelled = false;
};

/// A compiled expression. Copies are cheap and may cross threads.
///
///     auto rule = Program::compile("self.replicas <= 3", {.variables = {{"self", type}}});
///     Evaluation outcome = rule->evaluate({{"self", Value::from_json(spec, type)}});
class Program {
 public:
  /// Fails with "ERROR: <input>:LINE:COLUMN: what is wrong", and the line with a mark beneath it.
  static Result<Program> compile(std::string_view expression, const Environment& environment);

  /// dyn if it is not known before evaluation.
  const Type& result_type() const;
  /// The most that an evaluation can cost, given the variables' maximum sizes; 0 in the unchecked dialect.
  std::uint64_t estimated_cost() const;
  /// True if the expression mentions the variable, as a transition rule does `oldSelf`.
  bool reads(std::string_view variable) const;

  Evaluation evaluate(const std::vector<Binding>& bindings, std::uint64_t cost_limit = kCostLimit) const;

 private:
  friend class DeviceSelector;
  struct Compiled;
  explicit Program(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace fauxlet::cel
