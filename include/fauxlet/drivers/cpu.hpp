#pragma once

#include "fauxlet/core/process.hpp"
#include "fauxlet/system.hpp"

namespace fauxlet::drivers::cpu {

/// The DRA and NRI plugin `dra.cpu`, which gives containers CPUs of their own.
Task<int> run(Process& process);

/// The driver with its manifests, as "cpu-driver".
System system();

}  // namespace fauxlet::drivers::cpu
