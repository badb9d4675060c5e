#pragma once

#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/runtime/sandbox/layout.hpp"
#include "fakes/runtime/state.hpp"

// What a sandbox sees of its node.
namespace fauxlet::fakes::runtime::sandbox {

/// Adds /sys, the container's volumes and its devices. Makes what is missing of a hostPath volume, as runtimes do.
Result<> add_node_mounts(const ContainerConfig& config, host::Host& host, Layout& layout);
/// Adds the node's files in /proc. Returns the paths of those that this machine's /proc has no place to mount on.
Result<std::vector<std::string>> add_proc_files(host::Host& host, Layout& layout);
/// Adds all of the node's disk at its own paths, for a program that runs outside any container.
Result<> add_whole_node(host::Host& host, Layout& layout);

}  // namespace fauxlet::fakes::runtime::sandbox
