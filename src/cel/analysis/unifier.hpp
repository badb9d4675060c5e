#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/cel/type.hpp"

namespace fauxlet::cel {

/// Of two types that unify, the one that says less.
const Type& more_general(const Type& left, const Type& right);

/// Infers what type parameters stand for. Throws a Rejection if types grow beyond reason.
class Unifier {
 public:
  Type fresh_parameter();
  /// The types of a signature, with parameters of their own.
  std::vector<Type> instantiate(std::vector<Type> signature);

  /// True if each type can be the one opposite. Learns from it only then.
  bool unify(std::span<const Type> left, std::span<const Type> right);
  bool unify(const Type& left, const Type& right) { return unify({&left, 1}, {&right, 1}); }

  /// With all that is known put in.
  Type substitute(const Type& type) { return substitute(type, false, 0); }
  /// The same, with dyn for what is still open.
  Type conclude(const Type& type) { return substitute(type, true, 0); }

 private:
  Type substitute(const Type& type, bool open_to_dyn, std::size_t depth);
  bool match(const Type& left, const Type& right, std::size_t depth);
  bool bind(const Type& parameter, const Type& type, std::size_t depth);
  bool occurs(const Type& parameter, const Type& type, std::size_t depth);
  void step(std::size_t depth);

  std::map<std::string, Type> bindings_;
  /// What the unification under way has overwritten.
  std::vector<std::pair<std::string, std::optional<Type>>> undo_;
  std::size_t parameters_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace fauxlet::cel
