#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/cel/analysis/analysis.hpp"
#include "src/cel/library/libraries.hpp"

namespace fauxlet::cel {
namespace {

/// "a.b.c" for a name with selections; nothing for anything else.
std::optional<std::string> dotted_name(const Expr& expr) {
  if (expr.is(Expr::Kind::Name)) return expr.name;
  if (!expr.is(Expr::Kind::Select)) return std::nullopt;
  auto name = dotted_name(expr.operands[0]);
  if (name) name->append(".").append(expr.name);
  return name;
}

std::optional<Type> type_named(const std::string& name) {
  using enum Type::Kind;
  if (name == "list") return Type::list(Type());
  if (name == "map") return Type::map(Type(), Type());
  if (name == "optional_type") return Type::optional(Type());
  if (name == kIpType || name == kCidrType) return Type(Opaque, name);
  for (const Type::Kind kind : {Null, Bool, Int, Uint, Double, String, Bytes, Duration, Timestamp, Meta}) {
    if (Type(kind).name() == name) return Type(kind);
  }
  return std::nullopt;
}

class Resolver {
 public:
  explicit Resolver(const Environment& environment)
      : environment_(environment),
        dialect_(environment.dialect),
        offers_bind_(environment.offers_bind || dialect_ == Environment::Dialect::Unchecked) {
    for (const Variable& variable : environment.variables) scope_.push_back(variable.name);
    slots_ = scope_.size();
  }

  std::size_t slots() const { return slots_; }

  void visit(Expr& expr) {
    if (resolve_name(expr)) return;
    if (!expr.locals.empty()) {
      visit_macro(expr);
      return;
    }
    if (expr.is(Expr::Kind::Call)) qualify_function(expr);
    using enum Expr::Kind;
    if (expr.is(Call) || expr.is(Index) || expr.is(OptionalIndex) || expr.is(Conditional) || expr.is(Fallback))
      find_function(expr);
    for (Expr& operand : expr.operands) visit(operand);
  }

 private:
  bool resolve_name(Expr& expr) {
    const auto name = dotted_name(expr);
    if (!name) return false;
    if (const auto found = std::find(scope_.rbegin(), scope_.rend(), *name); found != scope_.rend()) {
      become(expr, Expr::Kind::Variable, {});
      expr.name = *name;
      expr.slot = static_cast<std::size_t>(scope_.rend() - found) - 1;
    } else if (const auto type = type_named(*name)) {
      become(expr, Expr::Kind::Constant, Value::of_type(*name));
      expr.type = Type(Type::Kind::Meta, "type", {*type});
    } else if (expr.is(Expr::Kind::Name)) {
      leave_undeclared(expr, "no such attribute(s): " + *name);
    } else {
      return false;
    }
    return true;
  }

  void visit_macro(Expr& expr) {
    if (expr.is(Expr::Kind::Bind) && !offers_bind_) reject_undeclared(expr);
    visit(expr.operands[0]);
    expr.slot = scope_.size();
    scope_.insert(scope_.end(), expr.locals.begin(), expr.locals.end());
    slots_ = std::max(slots_, scope_.size());
    for (std::size_t index = 1; index < expr.operands.size(); ++index) visit(expr.operands[index]);
    scope_.resize(expr.slot);
  }

  /// `sets.contains(a, b)` is no call on a variable `sets`.
  void qualify_function(Expr& call) const {
    if (!call.has_receiver || !call.operands[0].is(Expr::Kind::Name)) return;
    std::string name = call.operands[0].name + "." + call.name;
    if (find_overloads(name, environment_).empty()) return;
    call.name = std::move(name);
    call.has_receiver = false;
    call.operands.erase(call.operands.begin());
  }

  void find_function(Expr& call) const {
    call.overloads = find_overloads(call.name, environment_);
    if (call.overloads.empty()) leave_undeclared(call, "no such overload: " + call.name + "()");
    std::erase_if(call.overloads, [&](const Overload& overload) {
      return overload.has_receiver != call.has_receiver || overload.parameters.size() != call.operands.size();
    });
  }

  [[noreturn]] static void reject_undeclared(const Expr& expr) {
    throw Rejection{expr.offset, fmt::format("undeclared reference to '{}' (in container '')", expr.name)};
  }

  void leave_undeclared(Expr& expr, std::string error) const {
    if (dialect_ == Environment::Dialect::Kubernetes) reject_undeclared(expr);
    become(expr, Expr::Kind::Constant, Value::of_error(std::move(error)));
  }

  static void become(Expr& expr, Expr::Kind kind, Value value) {
    expr.kind = kind;
    expr.value = std::move(value);
    expr.operands.clear();
  }

  const Environment& environment_;
  Environment::Dialect dialect_;
  bool offers_bind_;
  std::vector<std::string> scope_;
  std::size_t slots_ = 0;
};

}  // namespace

std::size_t resolve(Expr& expr, const Environment& environment) {
  Resolver resolver(environment);
  resolver.visit(expr);
  return resolver.slots();
}

}  // namespace fauxlet::cel
