#pragma once

#include <string>

#include "fauxlet/core/process.hpp"

namespace fauxlet::fakes::scripted {

/// Stays connected to the runtime as the NRI plugin `name`, which gives every container NRI_PLUGIN=name, or refuses it
/// with `error` unless that is empty.
Task<> serve_nri(Process& process, std::string name, std::string error);

}  // namespace fauxlet::fakes::scripted
