#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::fakes::scripted {

/// Serves everything on one socket in the kubelet's registry, and logs a failure.
Result<Subscription> serve_in_registry(Process& process, std::string_view plugin, plugin::Services services);

/// Writes a spec for one ID, in a file of its own, so that claims and devices may share an ID. Nothing is
/// validated, since a scenario may want a bad spec. Null edits stand for a hook that does nothing.
Result<> write_spec_for(Files& files, std::string_view id, const Json& edits);

}  // namespace fauxlet::fakes::scripted
