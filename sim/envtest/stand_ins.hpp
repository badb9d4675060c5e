#pragma once

#include <memory>
#include <vector>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/apiserver/http/front.hpp"
#include "sim/envtest/server_flags.hpp"
#include "src/wire/http/server.hpp"

// The two programs that envtest starts. Each runs until SIGINT or SIGTERM.
namespace fauxlet::sim {

/// Answers the check of health, and holds no data.
Result<> stand_in_for_etcd(const std::vector<Flag>& flags);
/// An API server without controllers or nodes.
Result<> stand_in_for_api_server(const ServerFlags& flags);

/// Sets the server up as the flags say. Call it before any client can reach it.
Result<> configure_by_flags(fakes::apiserver::ApiServer& server, Executor& executor, const ServerFlags& flags);
/// Serves the front where the flags say, and knows users by their certificates.
Result<std::unique_ptr<wire::http::Server>> listen_by_flags(wire::Reactor& reactor,
                                                            fakes::apiserver::http::Front& front,
                                                            const ServerFlags& flags);

}  // namespace fauxlet::sim
