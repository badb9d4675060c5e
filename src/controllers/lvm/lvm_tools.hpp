#pragma once

#include <map>
#include <string>
#include <vector>

#include "fauxlet/core/commands.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::controllers::lvm {

/// Paths of block devices, sorted.
using Devices = std::vector<std::string>;

/// The whole, writable disks that hold neither a signature nor partitions, and that the node does not use: by a mount
/// or a bind mount, for swap, or beneath another device. `files` must show the node's /proc/1 and /sys.
Task<Result<Devices>> list_blank_disks(Commands& commands, const Files& files);
/// By the group's name.
Task<Result<std::map<std::string, Devices>>> list_volume_groups(Commands& commands);
/// `tool` is vgcreate or vgextend.
Task<Result<>> add_to_group(Commands& commands, std::string tool, std::string group, Devices devices);

}  // namespace fauxlet::controllers::lvm
