#pragma once

#include "fauxlet/cel/program.hpp"
#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {

/// Turns a call into the macro that it spells, if any. Throws a Rejection.
void recognize_macro(Expr& call, Environment::Dialect dialect);

}  // namespace fauxlet::cel
