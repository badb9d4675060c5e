#pragma once

#include <memory>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::wire {

class Reactor;

/// The real side of the seam: gRPC and ttrpc on this machine's Unix sockets. It must go before its reactor and its
/// executor do.
std::unique_ptr<plugin::Links> make_links(Reactor& reactor, Executor& executor);

}  // namespace fauxlet::wire
