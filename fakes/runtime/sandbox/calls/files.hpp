#pragma once

#include <string>
#include <vector>

#include "fakes/host/file_view.hpp"
#include "fakes/host/host.hpp"
#include "fakes/runtime/sandbox/system_calls.hpp"

// All of a sandbox's files belong to one real user, who has no privileges. These make up for that. What they are given
// by reference must outlive them.
namespace fauxlet::fakes::runtime::sandbox {

/// For a process that is not root: denies the changes that the node's owners and modes forbid.
CallHandlers guard_node_files(host::FileView& files);
/// Asks before each write, rename and removal whether a fault strikes it. The call then fails with the error number
/// whose message is the fault's text, or else with EIO.
CallHandlers strike_writes(host::FileView& files, NodeFaults& faults, const std::string& node);
/// For root: `chown` succeeds, and counts for that guard.
CallHandlers answer_chown(host::FileView& files);

/// `mknod` makes a character device with the numbers 0 and 0, the only one that needs no privilege. Opening such a
/// device opens /dev/null.
CallHandlers answer_device_calls();

/// Leads the opening of these paths, and of what is beneath them, to the node's disk. `stat` and `access` are far more
/// frequent, so they only follow if asked for.
CallHandlers lead_to_node(const std::vector<std::string>& paths, host::Host& host, bool with_status);

}  // namespace fauxlet::fakes::runtime::sandbox
