#include "fakes/host/plugin_calls.hpp"

#include <fmt/format.h>

namespace fauxlet::fakes::host {

plugin::RpcError dial_failed(const Error& error) {
  return {plugin::RpcCode::Unavailable,
          fmt::format("connection error: desc = \"transport: Error while dialing: {}\"", error.message)};
}

plugin::RpcError unknown_service(std::string_view path) {
  return {plugin::RpcCode::Unimplemented, fmt::format("unknown service {}", plugin::service_of(path))};
}

}  // namespace fauxlet::fakes::host
