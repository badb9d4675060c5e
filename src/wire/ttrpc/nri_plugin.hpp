#pragma once

#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/nri.hpp"

namespace fauxlet::wire {

class Reactor;

/// The plugin's side of NRI: registers with the runtime at `path`, and answers its calls on `executor`. Ends when the
/// connection does, with the reason; destroying the task closes it.
Task<Error> run_nri_plugin(Reactor& reactor, Executor& executor, std::string path, plugin::NriIdentity identity,
                           plugin::NriPlugin& plugin);

}  // namespace fauxlet::wire
