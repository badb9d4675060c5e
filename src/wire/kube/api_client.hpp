#pragma once

#include <memory>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/client.hpp"
#include "src/wire/io/reactor.hpp"
#include "src/wire/kube/api_access.hpp"

namespace fauxlet::wire {

/// A client of a real API server, whose `name` is its user agent and field manager. It must outlive its requests.
///
/// A request is repeated up to ten times when the server asks for that with Retry-After. A watch that ends or breaks is
/// resumed from its last version, with back-off; only a refusal, such as 410 for a version too old, ends it.
Result<std::unique_ptr<kube::Client>> make_api_client(Reactor& reactor, Executor& executor, ApiAccess access,
                                                      std::string name);

}  // namespace fauxlet::wire
