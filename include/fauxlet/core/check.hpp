#pragma once

#include <string_view>

namespace fauxlet::detail {

[[noreturn]] void fail_check(std::string_view file, int line, std::string_view condition, std::string_view contract);

}  // namespace fauxlet::detail

/// Throws std::logic_error, which names the place and the contract, unless the condition holds. In a simulation that
/// crashes the component and fails the run. The contract is worked out only if it is broken.
#define FAUXLET_CHECK(condition, contract) \
  ((condition) ? void() : ::fauxlet::detail::fail_check(__FILE__, __LINE__, #condition, contract))
