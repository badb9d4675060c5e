#include "fauxlet/plugin/rpc.hpp"

#include <fmt/format.h>

#include <string_view>

namespace fauxlet::plugin {

namespace {

std::string_view name_of(RpcCode code) {
  switch (code) {
    case RpcCode::DeadlineExceeded:
      return "DeadlineExceeded";
    case RpcCode::Unimplemented:
      return "Unimplemented";
    case RpcCode::Unavailable:
      return "Unavailable";
    case RpcCode::Unknown:
      break;
  }
  return "Unknown";
}

}  // namespace

std::string RpcError::str() const { return fmt::format("rpc error: code = {} desc = {}", name_of(code), description); }

}  // namespace fauxlet::plugin
