// Until src/wire speaks gRPC and ttrpc, no real socket can be served or dialled.

#include <unistd.h>

#include "src/wire/grpc/health.hpp"
#include "src/wire/grpc/plugin_server.hpp"
#include "src/wire/grpc/remote_plugin.hpp"
#include "src/wire/ttrpc/nri_runtime.hpp"

namespace fauxlet::wire {

Result<std::unique_ptr<GrpcServer>> serve_plugin(Reactor&, Executor&, const std::string&, plugin::Services) {
  return Error{"gRPC is not built in"};
}

Result<std::unique_ptr<RemotePlugin>> dial_plugin(Reactor&, Executor&, const std::string&, RemoteOptions) {
  return Error{"gRPC is not built in"};
}

Task<plugin::RpcResult<std::string>> check_grpc_health(Reactor&, Executor&, int connected, std::string, Duration) {
  close(connected);
  co_return plugin::RpcError{plugin::RpcCode::Unimplemented, "gRPC is not built in"};
}

Result<std::unique_ptr<NriServer>> serve_nri(Reactor&, Executor&, const std::string&, NriRuntimeHooks) {
  return Error{"ttrpc is not built in"};
}

}  // namespace fauxlet::wire
