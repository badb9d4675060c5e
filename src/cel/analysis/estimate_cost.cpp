#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "src/cel/analysis/analysis.hpp"
#include "src/cel/analysis/cost.hpp"
#include "src/cel/values/comparison.hpp"

namespace fauxlet::cel {
namespace {

/// Where in a variable a value comes from. Declared sizes are known only along such paths.
struct Origin {
  bool is_path = false;
  /// Nothing once the path has left what is declared.
  std::optional<Type> declared = std::nullopt;
};

/// Of a literal list or map, or of what is made from one.
struct EntrySizes {
  SizeRange key;
  SizeRange value;
};

struct Estimate {
  Amount cost = 0;
  std::optional<SizeRange> size = std::nullopt;
  std::optional<EntrySizes> entries = std::nullopt;
  Origin origin = {};

  SizeRange size_or_any() const { return size.value_or(SizeRange{}); }
};

constexpr SizeRange kScalarSize{1, 1};
constexpr std::string_view kKeysStep = "@keys";
constexpr std::string_view kValuesStep = "@values";

bool is_scalar(const Type& type) {
  using enum Type::Kind;
  const Type::Kind kind = type.kind();
  if (kind == Optional) return is_scalar(type.parameters()[0]);
  return kind == Bool || kind == Int || kind == Uint || kind == Double || kind == Duration || kind == Timestamp;
}

std::optional<SizeRange> declared_size(const Origin& origin) {
  if (!origin.declared) return std::nullopt;
  return SizeRange{0, origin.declared->max_size()};
}

std::optional<Type> declared_part(const Type& type, std::string_view step) {
  const bool is_map = type.kind() == Type::Kind::Map;
  if (step == kKeysStep) return is_map ? std::optional(type.parameters()[0]) : std::nullopt;
  if (step == kValuesStep)
    return is_map || type.kind() == Type::Kind::List ? std::optional(type.parameters().back()) : std::nullopt;
  if (const Type::Field* field = type.field(step)) return field->type;
  // Of all maps, only a device's attributes keep their size when they are read with a dot.
  if (!is_map || type.parameters()[0].max_size() == 0) return std::nullopt;
  const Type& value = type.parameters()[1];
  if (value.kind() == Type::Kind::Dyn && value.max_size() < Type().max_size()) return value;
  return std::nullopt;
}

std::optional<EntrySizes> join_entries(const Estimate& left, const Estimate& right) {
  if (!left.entries || !right.entries) return std::nullopt;
  return EntrySizes{left.entries->key.joined(right.entries->key), left.entries->value.joined(right.entries->value)};
}

class Estimator {
 public:
  explicit Estimator(const Environment& environment) {
    for (const Variable& variable : environment.variables) {
      scope_.push_back({.origin = {true, variable.type}});
      if (variable.name == "self") stray_path_.declared = variable.type;
    }
  }

  Estimate estimate(const Expr& expr) {
    Estimate result = estimate_node(expr);
    if (!result.size) result.size = declared_size(result.origin);
    if (!result.size && is_scalar(expr.type)) result.size = kScalarSize;
    if (!result.size && expr.is(Expr::Kind::Variable)) result.size = scope_[expr.slot].size;
    return result;
  }

 private:
  Estimate estimate_node(const Expr& expr) {
    using enum Expr::Kind;
    switch (expr.kind) {
      case Constant:
        if (expr.value.is(Value::Kind::Type)) return {.cost = 1, .origin = stray_path_};
        return {.size = SizeRange{size_of(expr.value), size_of(expr.value)}};
      case Variable:
        return {.cost = 1, .entries = scope_[expr.slot].entries, .origin = scope_[expr.slot].origin};
      case Select:
        return select(expr);
      case Has:
      case And:
      case Or:
        return {operand_costs(expr)};
      case Index:
        return index(expr);
      case Call:
        return call(expr);
      case Conditional:
        return conditional(expr);
      case List:
      case Map:
        return aggregate(expr);
      case Loop:
        return loop(expr);
      case Bind:
        return bind(expr);
      case OptMap:
      case OptFlatMap:
        return map_optional(expr);
      default:
        return {operand_costs(expr) + 1};
    }
  }

  Amount operand_costs(const Expr& expr) {
    Amount cost = 0;
    for (const Expr& operand : expr.operands) cost = cost + estimate(operand).cost;
    return cost;
  }

  Origin follow(const Origin& origin, std::string_view step) const {
    if (!origin.is_path) return stray_path_;
    return {true, origin.declared ? declared_part(*origin.declared, step) : std::nullopt};
  }

  Estimate select(const Expr& expr) {
    const Estimate object = estimate(expr.operands[0]);
    const Type::Kind kind = expr.operands[0].type.kind();
    const bool is_charged = kind == Type::Kind::Map || kind == Type::Kind::Object;
    return {.cost = object.cost + (is_charged ? 1 : 0), .origin = follow(object.origin, expr.name)};
  }

  Estimate index(const Expr& expr) {
    const Estimate container = estimate(expr.operands[0]);
    Estimate result{container.cost + estimate(expr.operands[1]).cost + 1};
    if (expr.operands[0].type.kind() == Type::Kind::Optional) return result;
    if (container.entries) result.size = container.entries->value;
    result.origin = follow(container.origin, kValuesStep);
    return result;
  }

  Estimate conditional(const Expr& expr) {
    const Amount condition = estimate(expr.operands[0]).cost;
    const Estimate yes = estimate(expr.operands[1]);
    const Estimate no = estimate(expr.operands[2]);
    return {condition + std::max(yes.cost, no.cost), yes.size_or_any().joined(no.size_or_any()), join_entries(yes, no)};
  }

  ArgumentEstimate describe(const Expr& argument, const Estimate& known) const {
    ArgumentEstimate described{argument.type, known.size_or_any(), {}, std::nullopt};
    if (known.origin.is_path)
      described.item_size = declared_size(follow(known.origin, kValuesStep)).value_or(SizeRange{});
    if (argument.is(Expr::Kind::Constant) && argument.value.is(Value::Kind::Int))
      described.literal = argument.value.integer();
    return described;
  }

  /// Of the overloads that the types leave open, the dearest counts.
  Estimate call(const Expr& expr) {
    Estimate result;
    std::vector<Estimate> operands;
    std::vector<ArgumentEstimate> arguments;
    for (const Expr& operand : expr.operands) {
      operands.push_back(estimate(operand));
      arguments.push_back(describe(operand, operands.back()));
      result.cost = result.cost + operands.back().cost;
    }
    Amount dearest = 0;
    for (const Overload& overload : expr.overloads) {
      const Price price = overload.function->price;
      if (price == Price::Identity) return {result.cost + 1, operands[0].size, operands[0].entries};
      if (price == Price::Append) result.entries = join_entries(operands[0], operands[1]);
      const CallEstimate own = estimate_call(overload, arguments);
      dearest = std::max(dearest, own.cost);
      if (own.size) result.size = result.size.value_or(*own.size).joined(*own.size);
    }
    result.cost = result.cost + dearest;
    return result;
  }

  Estimate aggregate(const Expr& expr) {
    const bool is_list = expr.is(Expr::Kind::List);
    const std::size_t count = expr.operands.size() / (is_list ? 1 : 2);
    const SizeRange none{count == 0 ? 0 : kUnbounded, 0};
    EntrySizes entries{is_list ? kScalarSize : none, none};
    Amount cost = is_list ? kListCost : kMapCost;
    for (std::size_t position = 0; position < expr.operands.size(); ++position) {
      const Estimate entry = estimate(expr.operands[position]);
      SizeRange& sizes = is_list || position % 2 == 1 ? entries.value : entries.key;
      sizes = sizes.joined(entry.size_or_any());
      cost = cost + entry.cost;
    }
    return {cost, SizeRange{count, count}, entries};
  }

  void declare_loop_variables(const Expr& expr, const Estimate& range) {
    Estimate key{.origin = follow(range.origin, kKeysStep)};
    Estimate value{.origin = follow(range.origin, kValuesStep)};
    if (range.entries) {
      key.size = range.entries->key;
      value.size = range.entries->value;
    }
    const bool is_list = expr.operands[0].type.kind() == Type::Kind::List;
    const bool pair = expr.locals.size() == 2;
    if (pair || !is_list) scope_.push_back(std::move(key));
    if (pair || is_list) scope_.push_back(std::move(value));
  }

  Estimate loop(const Expr& expr) {
    const Estimate range = estimate(expr.operands[0]);
    declare_loop_variables(expr, range);
    const Amount filter = expr.filter() != nullptr ? estimate(*expr.filter()).cost : 0;
    const Estimate body = estimate(expr.body());
    const LoopOverhead overhead = overhead_of(expr.loop);
    Estimate result{range.cost + overhead.once + range.size_or_any().max * (overhead.per_step + filter + body.cost)};
    if (!is_scalar(expr.type)) result.size = range.size_or_any();
    if (expr.loop == Expr::Loop::ToList) result.entries = EntrySizes{kScalarSize, {0, body.size_or_any().max}};
    if (expr.loop == Expr::Loop::Filter) {
      const Expr item{.kind = Expr::Kind::Variable, .slot = expr.slot, .type = expr.type.parameters()[0]};
      result.entries = EntrySizes{kScalarSize, {0, estimate(item).size_or_any().max}};
    }
    scope_.resize(expr.slot);
    return result;
  }

  Estimate bind(const Expr& expr) {
    const Estimate bound = estimate(expr.operands[0]);
    scope_.push_back(bound);
    const Estimate body = estimate(expr.body());
    scope_.pop_back();
    return {bound.cost + body.cost + kListCost, body.size, body.entries};
  }

  /// Kubernetes expands it to: o.hasValue() ? cel.bind(v, o.value(), body) : optional.none()
  Estimate map_optional(const Expr& expr) {
    const Amount target = estimate(expr.operands[0]).cost;
    scope_.emplace_back();
    const Amount body = estimate(expr.body()).cost;
    scope_.pop_back();
    return {(target + 1) * 2 + kListCost + body + (expr.is(Expr::Kind::OptMap) ? 1 : 0)};
  }

  /// By slot.
  std::vector<Estimate> scope_;
  /// A path that starts at no variable. For a CRD's rule, Kubernetes takes it to start at `self`.
  Origin stray_path_{.is_path = true};
};

}  // namespace

std::uint64_t estimate_cost(const Expr& expr, const Environment& environment) {
  return Estimator(environment).estimate(expr).cost.value;
}

}  // namespace fauxlet::cel
