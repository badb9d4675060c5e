#pragma once

#include <cstddef>
#include <cstdint>

#include "fauxlet/cel/program.hpp"
#include "src/cel/syntax/expr.hpp"

// The stages between parsing and evaluation, in their order. Each may throw a Rejection.
namespace fauxlet::cel {

/// Gives each variable its slot, the environment's first, and each call its overloads. Returns the number of slots.
/// An unknown name is refused by Kubernetes, and otherwise an error only if it is evaluated.
std::size_t resolve(Expr& expr, const Environment& environment);

/// Gives each node its type, and keeps the overloads that the types allow.
void check_types(Expr& expr, const Environment& environment);

/// Refuses literals that mix types, and malformed durations, timestamps, regular expressions and format strings.
void check_literals(const Expr& expr);

/// The most that an evaluation can cost by Kubernetes's reckoning, quirks included, since they decide what it accepts.
std::uint64_t estimate_cost(const Expr& expr, const Environment& environment);

}  // namespace fauxlet::cel
