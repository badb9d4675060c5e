#pragma once

#include <memory>

#include "fakes/host/channel.hpp"
#include "fakes/host/plugin_calls.hpp"

namespace fauxlet::fakes::host {

std::unique_ptr<Channel> open_channel(Executor& caller, Route route, Duration deadline);

}  // namespace fauxlet::fakes::host
