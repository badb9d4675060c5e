#pragma once

#include <cstdint>
#include <string>

#include "fauxlet/core/result.hpp"

namespace fauxlet::plugin {

/// gRPC's status codes, with their numbers.
enum class RpcCode : std::uint8_t {
  Canceled = 1,
  Unknown = 2,
  InvalidArgument = 3,
  DeadlineExceeded = 4,
  NotFound = 5,
  AlreadyExists = 6,
  PermissionDenied = 7,
  ResourceExhausted = 8,
  FailedPrecondition = 9,
  Aborted = 10,
  OutOfRange = 11,
  Unimplemented = 12,
  Internal = 13,
  Unavailable = 14,
  DataLoss = 15,
  Unauthenticated = 16,
};

/// A call that failed as a whole.
struct RpcError {
  RpcCode code = RpcCode::Unknown;
  std::string description;

  /// "rpc error: code = Unknown desc = ...".
  std::string str() const;
};

/// For a code that came over a wire: one that names no failure is `Unknown`.
RpcError rpc_error(int code, std::string description);

template <class T = void>
using RpcResult = Result<T, RpcError>;

}  // namespace fauxlet::plugin
