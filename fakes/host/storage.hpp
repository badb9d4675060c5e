#pragma once

#include <map>
#include <string>

#include "fakes/host/commands.hpp"

namespace fauxlet::fakes::host {

/// A machine's spare disks and the volume groups on them. Both survive a reboot.
struct Storage final : HostState {
  struct Device {
    DiskSpec spec;
    /// The volume group that it belongs to, or empty.
    std::string group;
  };

  /// By path, such as /dev/sdb.
  std::map<std::string, Device, std::less<>> devices;
  /// The size of each, by its group and its name.
  std::map<std::string, std::map<std::string, std::int64_t>> logical_volumes;
};

/// Plugs a disk in. One of that name takes the new properties, and stays in its volume group.
void attach_disk(Host& host, const DiskSpec& disk);

CommandResult run_lsblk(const Invocation& invocation);

}  // namespace fauxlet::fakes::host
