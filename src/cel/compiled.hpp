#pragma once

#include <cstddef>
#include <cstdint>

#include "fauxlet/cel/program.hpp"
#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {

struct Program::Compiled {
  Environment environment;
  Expr tree;
  std::size_t slots = 0;
  std::uint64_t estimated_cost = 0;
};

}  // namespace fauxlet::cel
