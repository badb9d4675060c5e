#include "fauxlet/plugin/rpc.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

namespace fauxlet::plugin {

namespace {

/// By number.
constexpr std::array<std::string_view, 17> kCodeNames{
    "OK",       "Canceled",       "Unknown",          "InvalidArgument",   "DeadlineExceeded",
    "NotFound", "AlreadyExists",  "PermissionDenied", "ResourceExhausted", "FailedPrecondition",
    "Aborted",  "OutOfRange",     "Unimplemented",    "Internal",          "Unavailable",
    "DataLoss", "Unauthenticated"};

}  // namespace

std::string RpcError::str() const {
  return fmt::format("rpc error: code = {} desc = {}", kCodeNames.at(static_cast<std::size_t>(code)), description);
}

RpcError rpc_error(int code, std::string description) {
  const bool known = code > 0 && std::cmp_less(code, kCodeNames.size());
  return {known ? static_cast<RpcCode>(code) : RpcCode::Unknown, std::move(description)};
}

}  // namespace fauxlet::plugin
