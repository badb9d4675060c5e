#include "fauxlet/core/check.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace fauxlet::detail {

void fail_check(std::string_view file, int line, std::string_view condition, std::string_view contract) {
  throw std::logic_error(
      fmt::format("{}:{}: {} ({} is false)", file.substr(file.rfind('/') + 1), line, contract, condition));
}

}  // namespace fauxlet::detail
