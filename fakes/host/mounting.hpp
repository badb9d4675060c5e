#pragma once

#include <string>
#include <string_view>

#include "fakes/host/commands.hpp"

// Mounting on a machine. Paths are the node's, and an error is only the reason, as the kernel gives it.

namespace fauxlet::fakes::host {

Result<> mount_bind(Host& host, std::string_view source, std::string_view target, bool read_only);
/// Its files go with the last mount that shows them, or with the power.
Result<> mount_tmpfs(Host& host, std::string_view target);
/// Mounts the file system on a block device, which is empty at first and survives a reboot.
Result<> mount_device(Host& host, std::string_view device, std::string_view target, bool read_only);
/// The directory of the node in which the files on a block device are kept.
std::string file_system_of(std::string_view device);
Result<> remount(Host& host, std::string_view target, bool read_only);
Result<> unmount(Host& host, std::string_view target);

/// `mount [--bind] [-t TYPE] [-o OPTIONS] SOURCE TARGET`, for paths that the caller shares with its node.
CommandResult run_mount(const Invocation& invocation);
CommandResult run_mountpoint(const Invocation& invocation);
CommandResult run_umount(const Invocation& invocation);

}  // namespace fauxlet::fakes::host
