#pragma once

#include <cstdint>
#include <string>

#include "fauxlet/core/result.hpp"

namespace fauxlet::plugin {

/// gRPC's status codes, with their numbers.
enum class RpcCode : std::uint8_t { Unknown = 2, DeadlineExceeded = 4, Unimplemented = 12, Unavailable = 14 };

/// A call that failed as a whole.
struct RpcError {
  RpcCode code = RpcCode::Unknown;
  std::string description;

  /// "rpc error: code = Unknown desc = ...".
  std::string str() const;
};

template <class T = void>
using RpcResult = Result<T, RpcError>;

}  // namespace fauxlet::plugin
