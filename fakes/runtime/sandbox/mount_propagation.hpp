#pragma once

#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/runtime/sandbox/layout.hpp"
#include "fakes/runtime/sandbox/system_calls.hpp"

// A container never gets the right to mount. What it asks for goes into its node's table of mounts, and fauxlet makes
// a real mount in each container that the kernel would propagate it to, the caller's own among them.

namespace fauxlet::fakes::runtime::sandbox {

/// For a container that may mount. `files` is its view, and must outlive the handlers.
CallHandlers answer_mount_calls(host::Host& host, const host::FileView& files);

/// Where a container with these mounts sees a path of its node. With `propagating`, only mounts that follow the node's
/// count.
std::vector<std::string> places_in_container(const std::vector<host::Mount>& mounts, const std::string& node_path,
                                             bool propagating);

/// `process` is the folder in /proc of the container's first process. A container that has ended needs neither.
Result<> mount_in_container(const std::string& process, host::Host& host, const host::MountTable::Entry& entry,
                            const std::string& target);
Result<> unmount_in_container(const std::string& process, const std::string& target);

}  // namespace fauxlet::fakes::runtime::sandbox
