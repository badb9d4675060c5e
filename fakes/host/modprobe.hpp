#pragma once

#include "fakes/host/commands.hpp"

namespace fauxlet::fakes::host {

/// Loads and removes kernel modules, with the `softdep ... pre:` lines of the caller's /etc/modprobe.d. Every name
/// is taken to exist. The node's /proc/modules is the list of those loaded, the latest first; each also has
/// /dev/NAME and /sys/module/NAME/parameters, and is in use while that device is open. A reboot removes them all.
CommandResult run_modprobe(const Invocation& invocation);
/// These take one module without its dependencies, the first by the path of its file.
CommandResult run_insmod(const Invocation& invocation);
CommandResult run_rmmod(const Invocation& invocation);
CommandResult run_lsmod(const Invocation& invocation);

}  // namespace fauxlet::fakes::host
