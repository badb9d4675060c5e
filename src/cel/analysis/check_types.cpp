#include <fmt/format.h>

#include <optional>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "src/cel/analysis/analysis.hpp"
#include "src/cel/analysis/unifier.hpp"

namespace fauxlet::cel {
namespace {

Type type_of_constant(const Expr& constant) {
  switch (constant.value.kind()) {
    case Value::Kind::Null:
      return Type(Type::Kind::Null);
    case Value::Kind::Bool:
      return Type(Type::Kind::Bool);
    case Value::Kind::Int:
      return Type(Type::Kind::Int);
    case Value::Kind::Uint:
      return Type(Type::Kind::Uint);
    case Value::Kind::Double:
      return Type(Type::Kind::Double);
    case Value::Kind::String:
      return Type(Type::Kind::String);
    case Value::Kind::Bytes:
      return Type(Type::Kind::Bytes);
    default:
      return constant.type;
  }
}

class Checker {
 public:
  explicit Checker(const Environment& environment) {
    for (const Variable& variable : environment.variables) scope_.push_back(variable.type);
  }

  const Type& check(Expr& expr) {
    expr.type = unifier_.substitute(infer(expr));
    return expr.type;
  }

  void conclude(Expr& expr) {
    expr.type = unifier_.conclude(expr.type);
    for (Expr& operand : expr.operands) conclude(operand);
  }

 private:
  Type infer(Expr& expr) {
    using enum Expr::Kind;
    switch (expr.kind) {
      case Constant:
        return type_of_constant(expr);
      case Variable:
        return scope_[expr.slot];
      case Select:
      case OptionalSelect:
        return field(expr);
      case Has:
        field(expr);
        return boolean_;
      case And:
      case Or:
        for (Expr& operand : expr.operands) require(operand, boolean_);
        return boolean_;
      case List:
        return Type::list(common_type(expr, 0, 1));
      case Map: {
        Type key = common_type(expr, 0, 2);
        return Type::map(std::move(key), common_type(expr, 1, 2));
      }
      case Loop:
      case Bind:
      case OptMap:
      case OptFlatMap:
        return macro(expr);
      default:
        return call(expr);
    }
  }

  void require(Expr& expr, const Type& wanted) {
    if (unifier_.unify(wanted, check(expr))) return;
    throw Rejection{expr.offset,
                    fmt::format("expected type '{}' but found '{}'", unifier_.conclude(wanted).str(), expr.type.str())};
  }

  /// The type of what an optional holds.
  Type require_optional(Expr& expr) {
    const Type content = unifier_.fresh_parameter();
    require(expr, Type::optional(content));
    return expr.type.kind() == Type::Kind::Dyn ? expr.type : unifier_.substitute(content);
  }

  Type field(Expr& select) {
    const Type& operand = check(select.operands[0]);
    const bool chained = operand.kind() == Type::Kind::Optional;
    const Type type = field_of(chained ? operand.parameters()[0] : operand, select);
    return chained || select.is(Expr::Kind::OptionalSelect) ? Type::optional(type) : type;
  }

  Type field_of(const Type& object, const Expr& select) {
    switch (object.kind()) {
      case Type::Kind::Map:
        return object.parameters()[1];
      case Type::Kind::Object:
        if (const Type::Field* found = object.field(select.name)) return found->type;
        throw Rejection{select.offset, fmt::format("undefined field '{}'", select.name)};
      case Type::Kind::Parameter:
        unifier_.unify(Type(), object);
        return {};
      case Type::Kind::Dyn:
        return {};
      default:
        throw Rejection{select.offset, fmt::format("type '{}' does not support field selection", object.str())};
    }
  }

  /// Of every `stride`th operand. A mixture is dyn here; check_literals() decides whether it may stay.
  Type common_type(Expr& aggregate, std::size_t first, std::size_t stride) {
    std::optional<Type> common;
    for (std::size_t index = first; index < aggregate.operands.size(); index += stride) {
      Expr& entry = aggregate.operands[index];
      const Type type = entry.is_optional_entry ? require_optional(entry) : check(entry);
      if (!common) {
        common = type;
      } else {
        common = unifier_.unify(*common, type) ? more_general(*common, type) : Type();
      }
    }
    return common ? *common : unifier_.fresh_parameter();
  }

  Type call(Expr& expr) {
    std::vector<Type> arguments;
    for (Expr& operand : expr.operands) arguments.push_back(check(operand));
    std::optional<Type> result;
    std::vector<Overload> possible;
    for (Overload& overload : expr.overloads) {
      const auto returned = apply(overload, arguments);
      if (!returned) continue;
      if (!result) {
        result = returned;
      } else if (result->kind() != Type::Kind::Dyn && *result != *returned) {
        result = Type();
      }
      possible.push_back(std::move(overload));
    }
    if (!result) reject_call(expr);
    expr.overloads = std::move(possible);
    return *result;
  }

  std::optional<Type> apply(const Overload& overload, const std::vector<Type>& arguments) {
    std::vector<Type> signature = overload.parameters;
    signature.push_back(overload.result);
    signature = unifier_.instantiate(std::move(signature));
    if (!unifier_.unify(arguments, std::span(signature).first(arguments.size()))) return std::nullopt;
    return unifier_.substitute(signature.back());
  }

  [[noreturn]] void reject_call(const Expr& expr) {
    std::vector<std::string> types;
    for (const Expr& operand : expr.operands) types.push_back(unifier_.conclude(operand.type).str());
    std::string receiver;
    if (expr.has_receiver) {
      receiver = types[0] + ".";
      types.erase(types.begin());
    }
    throw Rejection{expr.offset, fmt::format("found no matching overload for '{}' applied to '{}({})'", expr.name,
                                             receiver, join(types, ", "))};
  }

  Type macro(Expr& expr) {
    Type result;
    if (expr.is(Expr::Kind::Loop)) {
      declare_loop_variables(expr);
      result = loop(expr);
    } else {
      const Type local = expr.is(Expr::Kind::Bind) ? check(expr.operands[0]) : require_optional(expr.operands[0]);
      scope_.push_back(local);
      result = expr.is(Expr::Kind::OptFlatMap) ? require_optional(expr.operands[1]) : check(expr.operands[1]);
      if (!expr.is(Expr::Kind::Bind)) result = Type::optional(result);
    }
    scope_.resize(expr.slot);
    return result;
  }

  void declare_loop_variables(Expr& expr) {
    const Type& range = check(expr.operands[0]);
    const bool pair = expr.locals.size() == 2;
    if (range.kind() == Type::Kind::List) {
      if (pair) scope_.emplace_back(Type::Kind::Int);
      scope_.push_back(range.parameters()[0]);
    } else if (range.kind() == Type::Kind::Map) {
      scope_.push_back(range.parameters()[0]);
      if (pair) scope_.push_back(range.parameters()[1]);
    } else if (range == Type() || range.kind() == Type::Kind::Parameter) {
      unifier_.unify(Type(), range);
      scope_.resize(scope_.size() + expr.locals.size());
    } else {
      throw Rejection{
          expr.operands[0].offset,
          fmt::format("expression of type '{}' cannot be range of a comprehension (must be list, map, or dynamic)",
                      range.str())};
    }
  }

  Type loop(Expr& expr) {
    if (expr.filter() != nullptr) require(expr.operands[1], boolean_);
    Expr& body = expr.operands.back();
    const Type first_local = scope_[expr.slot];
    switch (expr.loop) {
      case Expr::Loop::ToList:
        return Type::list(check(body));
      case Expr::Loop::ToMap:
        return Type::map(first_local, check(body));
      case Expr::Loop::ToEntries: {
        const Type key = unifier_.fresh_parameter();
        const Type entries = Type::map(key, unifier_.fresh_parameter());
        require(body, entries);
        return entries;
      }
      default:
        require(body, boolean_);
        return expr.loop == Expr::Loop::Filter ? Type::list(first_local) : boolean_;
    }
  }

  const Type boolean_{Type::Kind::Bool};
  Unifier unifier_;
  /// By slot.
  std::vector<Type> scope_;
};

}  // namespace

void check_types(Expr& expr, const Environment& environment) {
  Checker checker(environment);
  checker.check(expr);
  checker.conclude(expr);
}

}  // namespace fauxlet::cel
