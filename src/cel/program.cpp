#include "fauxlet/cel/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/cel/analysis/analysis.hpp"
#include "src/cel/compiled.hpp"
#include "src/cel/evaluator.hpp"
#include "src/cel/syntax/parser.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

std::string point_at(std::string_view source, const Rejection& rejection) {
  constexpr std::size_t kLongestShownLine = 16'384;
  const std::string_view before = source.substr(0, rejection.offset);
  const std::size_t start = before.rfind('\n') + 1;
  const std::string_view line = source.substr(start, source.find('\n', start) - start);
  const std::size_t column = count_code_points(before.substr(start));
  std::string message =
      fmt::format("ERROR: <input>:{}:{}: {}", std::ranges::count(before, '\n') + 1, column + 1, rejection.message);
  if (line.size() <= kLongestShownLine) message += fmt::format("\n | {}\n | {}^", line, std::string(column, '.'));
  return message;
}

bool reads_slot(const Expr& expr, std::size_t slot) {
  if (expr.is(Expr::Kind::Variable)) return expr.slot == slot;
  return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return reads_slot(operand, slot); });
}

}  // namespace

Result<Program> Program::compile(std::string_view expression, const Environment& environment) {
  try {
    auto compiled = std::make_shared<Compiled>(Compiled{environment, parse(expression, environment.dialect)});
    Expr& tree = compiled->tree;
    compiled->slots = resolve(tree, environment);
    if (environment.dialect == Environment::Dialect::Kubernetes) {
      check_types(tree, environment);
      check_literals(tree);
      compiled->estimated_cost = estimate_cost(tree, environment);
    }
    fold_constants(tree, environment.dialect);
    return Program(std::move(compiled));
  } catch (const Rejection& rejection) {
    return Error{point_at(expression, rejection)};
  }
}

const Type& Program::result_type() const { return compiled_->tree.type; }

std::uint64_t Program::estimated_cost() const { return compiled_->estimated_cost; }

bool Program::reads(std::string_view variable) const {
  const std::vector<Variable>& variables = compiled_->environment.variables;
  const auto found = std::ranges::find(variables, variable, &Variable::name);
  return found != variables.end() && reads_slot(compiled_->tree, static_cast<std::size_t>(found - variables.begin()));
}

Evaluation Program::evaluate(const std::vector<Binding>& bindings, std::uint64_t cost_limit) const {
  std::vector<Value> slots;
  slots.reserve(compiled_->slots);
  for (const Variable& variable : compiled_->environment.variables) {
    const auto bound = std::ranges::find(bindings, variable.name, &Binding::name);
    slots.push_back(bound != bindings.end() ? bound->value : Value::of_error("no such attribute(s): " + variable.name));
  }
  slots.resize(compiled_->slots);
  return evaluate_tree(compiled_->tree, compiled_->environment.dialect, std::move(slots), cost_limit);
}

}  // namespace fauxlet::cel
