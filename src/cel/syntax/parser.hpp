#pragma once

#include <string_view>

#include "fauxlet/cel/program.hpp"
#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {

/// The tree is at most 250 nodes high, so that later stages may recurse over it. Throws a Rejection.
Expr parse(std::string_view source, Environment::Dialect dialect);

}  // namespace fauxlet::cel
