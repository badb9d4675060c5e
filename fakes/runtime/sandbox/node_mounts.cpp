#include "fakes/runtime/sandbox/node_mounts.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <tuple>

#include "fakes/host/proc_files.hpp"
#include "fakes/runtime/sandbox/mount_propagation.hpp"
#include "fakes/runtime/start_checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// Every container has this machine's.
constexpr std::array<std::string_view, 6> kStandardDevices{"/dev/null",   "/dev/zero",    "/dev/full",
                                                           "/dev/random", "/dev/urandom", "/dev/tty"};

bool is_device(FileType type) { return type == FileType::CharDevice || type == FileType::BlockDevice; }

/// A device that takes all and gives nothing stands in for each of the node's.
void add_device(const std::string& target, Layout& layout) {
  const std::string path = clean_path(target);
  if (std::ranges::count(kStandardDevices, path) == 0 && path != "/dev/ptmx")
    layout.binds.push_back({"/dev/null", path, Bind::Access::Device});
}

std::vector<std::string> paths_in(const host::Disk& disk, const std::string& folder) {
  std::vector<std::string> paths = disk.list(folder).value_or({});
  for (std::string& name : paths) name = join_path(folder, name);
  return paths;
}

Result<> share(host::Host& host, const std::string& path, const std::string& target, Bind::Access access,
               Layout& layout) {
  const Result<std::string> source = host.share(path);
  if (!source) return source.error();
  layout.binds.push_back({*source, target, access, true});
  return {};
}

/// A folder of /dev may hold thousands of devices, so it is mounted whole. Only a privileged program can open those.
Result<> add_node_devices(host::Host& host, Layout& layout) {
  for (const std::string& path : paths_in(host.disk(), "/dev")) {
    const FileType type = host.disk().type(path);
    if (is_device(type) && !host.disk().link_target(path)) add_device(path, layout);
    if (type != FileType::Directory || path == "/dev/shm" || host.disk().link_target(path)) continue;
    if (const Result<> shared = share(host, path, path, Bind::Access::Write, layout); !shared) return shared;
  }
  return {};
}

/// For a container whose /dev is the node's, which lacks working standard devices.
void complete_dev(host::Disk& disk, Layout& layout) {
  for (const std::string& path : paths_in(disk, "/dev")) {
    if (is_device(disk.type(path)) && !disk.link_target(path)) add_device(path, layout);
  }
  for (const std::string_view path : kStandardDevices) {
    if (disk.type(path) == FileType::Missing) std::ignore = disk.make_special(path, FileType::CharDevice);
    layout.binds.push_back({std::string(path), std::string(path), Bind::Access::Device});
  }
  layout.binds.push_back({"", "/.fauxlet/dev", Bind::Access::NewDev});
  for (const std::string name : {"fd", "ptmx", "pts", "stderr", "stdin", "stdout"})
    std::ignore = disk.make_link("/dev/" + name, "/.fauxlet/dev/" + name);
  std::ignore = disk.make_directories("/dev/shm");
}

Result<> add_node_mount(const host::Mount& mount, host::Host& host, Layout& layout) {
  const std::string target = clean_path(mount.container_path);
  if (target == "/") return Error{"it is the container's root"};
  host::Disk& disk = host.disk();
  const FileType type = disk.type(mount.host_path);
  if (is_device(type)) {
    add_device(target, layout);
    return {};
  }
  if (type == FileType::Missing) {
    if (const Result<> made = disk.make_directories(mount.host_path); !made) return made;
  }
  Bind::Access access = mount.read_only ? Bind::Access::Read : Bind::Access::Write;
  if (target == "/dev") {
    // It is writable whatever the mount says, since the termination log is mounted on a new file in it.
    access = Bind::Access::Write;
    complete_dev(disk, layout);
  }
  if (const Result<> shared = share(host, mount.host_path, target, access, layout); !shared) return shared;
  for (const host::MountTable::Entry& inner : disk.mounts().within(host::Disk::canonical(mount.host_path))) {
    for (const std::string& place : places_in_container({mount}, inner.target, false)) {
      if (is_device(disk.type(inner.source))) {
        add_device(place, layout);
      } else if (auto shared = share(host, inner.source, place, inner.read_only ? Bind::Access::Read : access, layout);
                 !shared) {
        return shared;
      }
    }
  }
  return {};
}

Result<> add_proc_folder(const std::string& folder, bool mountable, host::Host& host, Layout& layout,
                         std::vector<std::string>& unmounted) {
  for (const std::string& path : paths_in(host.disk(), folder)) {
    if (host.disk().link_target(path)) continue;
    const bool is_folder = host.disk().type(path) == FileType::Directory;
    std::error_code unreadable;
    const std::filesystem::file_status here = std::filesystem::symlink_status(path, unreadable);
    // What belongs to a process, or is reached through /proc/self, is not the same in the container.
    const bool fits =
        mountable && !parse_integer(base_name(path)) && (is_folder ? is_directory(here) : is_regular_file(here));
    Result<> added;
    if (fits && (!is_folder || path == "/proc/driver")) {
      added = share(host, path, path, Bind::Access::Read, layout);
    } else if (is_folder && exists(here)) {
      added = add_proc_folder(path, fits, host, layout, unmounted);
    } else {
      unmounted.push_back(path);
    }
    if (!added) return added;
  }
  return {};
}

/// Where the system folders have a folder too, the container sees what both hold.
Result<> add_node_folder(const std::string& folder, host::Host& host, Layout& layout) {
  const SystemFolders system("");
  for (const std::string& path : paths_in(host.disk(), folder)) {
    if (path == "/proc" || path == "/dev") continue;
    const FileType type = host.disk().type(path);
    Result<> added;
    if (type == FileType::Directory && (path == "/etc" || path == "/etc/ssl" || system.resolve(path))) {
      added = add_node_folder(path, host, layout);
    } else if (const std::optional<std::string> target = host.disk().link_target(path)) {
      layout.links[path] = *target;
    } else {
      added = share(host, path, path, Bind::Access::Write, layout);
    }
    if (!added) return added;
  }
  return {};
}

}  // namespace

Result<> add_node_mounts(const ContainerConfig& config, host::Host& host, Layout& layout) {
  if (const Result<> made = host.disk().make_directories("/sys/fs/cgroup"); !made) return made;
  const auto is_dev = [](const host::Mount& mount) { return clean_path(mount.container_path) == "/dev"; };
  if (config.privileged && std::ranges::none_of(config.mounts, is_dev)) {
    if (const Result<> added = add_node_devices(host, layout); !added) return added;
  }
  for (const host::Mount& mount : config.all_mounts()) {
    if (const Result<> added = add_node_mount(mount, host, layout); !added)
      return mount_failure(mount.host_path, mount.container_path, added.error().message);
  }
  for (const std::string& device : config.device_nodes) add_device(device, layout);
  return {};
}

Result<std::vector<std::string>> add_proc_files(host::Host& host, Layout& layout) {
  host::write_proc_files(host);
  std::vector<std::string> unmounted;
  if (const Result<> added = add_proc_folder("/proc", true, host, layout, unmounted); !added) return added.error();
  return unmounted;
}

Result<> add_whole_node(host::Host& host, Layout& layout) {
  if (const Result<> added = add_node_devices(host, layout); !added) return added;
  if (const auto added = add_proc_files(host, layout); !added) return added.error();
  return add_node_folder("/", host, layout);
}

}  // namespace fauxlet::fakes::runtime::sandbox
