#include "src/cel/analysis/unifier.hpp"

#include <algorithm>

#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {
namespace {

constexpr std::size_t kMaxTypeDepth = 500;
constexpr std::size_t kMaxInferenceSteps = 2'000'000;

bool is_open(const Type& type) { return type.kind() == Type::Kind::Dyn || type.kind() == Type::Kind::Parameter; }

bool is_nullable(const Type& type) {
  using enum Type::Kind;
  const Type::Kind kind = type.kind();
  return kind == Null || kind == Object || kind == Opaque || kind == Optional || kind == Duration || kind == Timestamp;
}

bool says_no_more(const Type& left, const Type& right) {
  if (is_open(left) || is_open(right)) return is_open(left);
  if (left.kind() != right.kind() || left.name() != right.name()) return false;
  return left.kind() == Type::Kind::Meta || std::ranges::equal(left.parameters(), right.parameters(), says_no_more);
}

Type with_suffix(const Type& type, const std::string& suffix) {
  if (type.kind() == Type::Kind::Parameter) return {Type::Kind::Parameter, type.name() + suffix};
  if (type.parameters().empty()) return type;
  std::vector<Type> parameters;
  for (const Type& parameter : type.parameters()) parameters.push_back(with_suffix(parameter, suffix));
  return {type.kind(), type.name(), std::move(parameters)};
}

}  // namespace

const Type& more_general(const Type& left, const Type& right) { return says_no_more(left, right) ? left : right; }

Type Unifier::fresh_parameter() { return {Type::Kind::Parameter, "_var" + std::to_string(parameters_++)}; }

std::vector<Type> Unifier::instantiate(std::vector<Type> signature) {
  const std::string suffix = std::to_string(parameters_++);
  for (Type& type : signature) type = with_suffix(type, suffix);
  return signature;
}

bool Unifier::unify(std::span<const Type> left, std::span<const Type> right) {
  undo_.clear();
  if (std::ranges::equal(left, right, [&](const Type& one, const Type& other) { return match(one, other, 0); }))
    return true;
  for (; !undo_.empty(); undo_.pop_back()) {
    const auto& [name, before] = undo_.back();
    if (before) {
      bindings_.insert_or_assign(name, *before);
    } else {
      bindings_.erase(name);
    }
  }
  return false;
}

Type Unifier::substitute(const Type& type, bool open_to_dyn, std::size_t depth) {
  step(depth);
  if (type.kind() == Type::Kind::Parameter) {
    const auto bound = bindings_.find(type.name());
    if (bound != bindings_.end()) return substitute(bound->second, open_to_dyn, depth + 1);
    return open_to_dyn ? Type() : type;
  }
  if (type.parameters().empty()) return type;
  std::vector<Type> parameters;
  for (const Type& parameter : type.parameters()) parameters.push_back(substitute(parameter, open_to_dyn, depth + 1));
  return {type.kind(), type.name(), std::move(parameters)};
}

bool Unifier::match(const Type& left, const Type& right, std::size_t depth) {
  step(depth);
  if (right.kind() == Type::Kind::Parameter) {
    const bool was_bound = bindings_.contains(right.name());
    if (bind(right, left, depth)) return true;
    if (was_bound) return false;
  }
  if (left.kind() == Type::Kind::Parameter) return bind(left, right, depth);
  if (left.kind() == Type::Kind::Dyn || right.kind() == Type::Kind::Dyn) return true;
  if (left.kind() == Type::Kind::Null) return is_nullable(right);
  if (right.kind() == Type::Kind::Null) return is_nullable(left);
  if (left.kind() != right.kind() || left.name() != right.name()) return false;
  if (left.kind() == Type::Kind::Meta) return true;
  return std::ranges::equal(left.parameters(), right.parameters(),
                            [&](const Type& one, const Type& other) { return match(one, other, depth + 1); });
}

/// A parameter that is bound already widens to take the type too.
bool Unifier::bind(const Type& parameter, const Type& type, std::size_t depth) {
  if (parameter == type) return true;
  std::optional<Type> before;
  if (const auto bound = bindings_.find(parameter.name()); bound != bindings_.end()) before = bound->second;
  if (before && !match(type, *before, depth + 1)) return false;
  const Type after = before ? more_general(type, *before) : type;
  if (occurs(parameter, after, depth)) return before.has_value();
  undo_.emplace_back(parameter.name(), before);
  bindings_.insert_or_assign(parameter.name(), after);
  return true;
}

bool Unifier::occurs(const Type& parameter, const Type& type, std::size_t depth) {
  step(depth);
  if (type.kind() != Type::Kind::Parameter) {
    return std::ranges::any_of(type.parameters(), [&](const Type& part) { return occurs(parameter, part, depth + 1); });
  }
  const auto bound = bindings_.find(type.name());
  return parameter == type || (bound != bindings_.end() && occurs(parameter, bound->second, depth + 1));
}

void Unifier::step(std::size_t depth) {
  if (depth > kMaxTypeDepth || ++steps_ > kMaxInferenceSteps)
    throw Rejection{0, "the expression's types are too complex"};
}

}  // namespace fauxlet::cel
