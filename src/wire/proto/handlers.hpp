#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "fauxlet/core/task.hpp"
#include "fauxlet/plugin/rpc.hpp"

// Calls as gRPC and ttrpc both see them: bytes to a path such as "/v1beta1.DevicePlugin/Allocate", and bytes back.
namespace fauxlet::wire {

using RpcBytes = plugin::RpcResult<std::string>;
using RpcHandler = std::function<Task<RpcBytes>(std::string request)>;
using RpcHandlers = std::map<std::string, RpcHandler, std::less<>>;
/// Its tasks may outlive the connection, and then fail as unavailable.
using RpcCaller = std::function<Task<RpcBytes>(std::string_view path, std::string request)>;

}  // namespace fauxlet::wire
