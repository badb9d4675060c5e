#pragma once

#include "fauxlet/core/process.hpp"

namespace fauxlet::controllers::module {

/// Runs a program's body, and logs why it failed.
inline Task<int> exit_code_of(Process& process, Task<Result<>> body) {
  const Result<> outcome = co_await body;
  if (outcome) co_return 0;
  process.executor.log("error: " + outcome.error().message);
  co_return 1;
}

}  // namespace fauxlet::controllers::module
