#pragma once

#include "fakes/host/commands.hpp"

// LVM's commands, which act on a machine's `Storage`. Reports come only as JSON.

namespace fauxlet::fakes::host {

CommandResult run_lvs(const Invocation& invocation);
CommandResult run_pvs(const Invocation& invocation);
CommandResult run_vgs(const Invocation& invocation);

CommandResult run_lvcreate(const Invocation& invocation);
CommandResult run_lvremove(const Invocation& invocation);
CommandResult run_vgcreate(const Invocation& invocation);
CommandResult run_vgextend(const Invocation& invocation);
CommandResult run_vgremove(const Invocation& invocation);

/// `lvm COMMAND...`
CommandResult run_lvm(const Invocation& invocation);
/// `nsenter -t 1 -m ... COMMAND...`: the command sees the node's files.
CommandResult run_nsenter(const Invocation& invocation);

}  // namespace fauxlet::fakes::host
