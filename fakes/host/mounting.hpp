#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include "fakes/host/commands.hpp"

namespace fauxlet::fakes::host {

/// A failure is the kernel's error.
using MountOutcome = Result<void, std::errc>;

/// What `mount(2)` is asked. Unless it binds, remounts or makes a tmpfs, it mounts the file system on a block device,
/// which is empty at first and survives a reboot.
struct MountRequest {
  std::string source;
  std::string target;
  std::string type;
  bool bind = false;
  bool remount = false;
  bool read_only = false;
};

// The paths are those of a process that sees `files`. A mount that would not reach the node is reported as not
// modelled.
MountOutcome mount_for(Host& host, const Files& files, const MountRequest& request);
MountOutcome unmount_for(Host& host, const Files& files, const std::string& target);
/// "no such file or directory".
std::string reason_of(std::errc error);

/// The directory of the node in which the files on a block device are kept.
std::string file_system_of(std::string_view device);

// These serve linked programs. An outside program runs the real commands, whose system calls are answered.
/// `mount [--bind] [-t TYPE] [-o OPTIONS] SOURCE TARGET`
CommandResult run_mount(const Invocation& invocation);
CommandResult run_mountpoint(const Invocation& invocation);
CommandResult run_umount(const Invocation& invocation);

}  // namespace fauxlet::fakes::host
