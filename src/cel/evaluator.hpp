#pragma once

#include <cstdint>
#include <vector>

#include "fauxlet/cel/program.hpp"
#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {

/// `slots` has a place for each variable of the resolved tree, and the environment's are filled in.
Evaluation evaluate_tree(const Expr& expr, Environment::Dialect dialect, std::vector<Value> slots,
                         std::uint64_t cost_limit);

/// Computes literal lists and maps, and calls such as `quantity('1Gi')`, once and for all. Throws a Rejection for a
/// failing conversion of a constant, which Kubernetes refuses.
void fold_constants(Expr& expr, Environment::Dialect dialect);

}  // namespace fauxlet::cel
