#pragma once

#include "fauxlet/core/process.hpp"
#include "fauxlet/system.hpp"

namespace fauxlet::controllers::module {

/// The operator, with its webhooks and metrics. Several may run in a cluster only with `--leader-elect`.
Task<int> run_operator(Process& process);

/// `kmod load|unload CONFIG` changes the node's kernel modules; `noop` only succeeds.
Task<int> run_worker(Process& process);

/// A DRA driver of imaginary devices, configured as a Module's `dra` container is.
Task<int> run_example_driver(Process& process);

/// The three programs and the operator's manifests, as "module-operator".
System system();

}  // namespace fauxlet::controllers::module
