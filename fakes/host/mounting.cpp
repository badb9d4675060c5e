#include "fakes/host/mounting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {
namespace {

constexpr std::string_view kTmpfsDirectory = "/run/tmpfs";
constexpr std::string_view kFileSystemsDirectory = "/var/lib/filesystems";
constexpr int kMountFailure = 32;

/// The path on the node. A mount anywhere else would stay inside the caller's container, which is not modelled.
Result<std::string> on_node(const Invocation& invocation, const std::string& path) {
  // A privileged container has the devices of its node.
  if (is_within(clean_path(path), "/dev")) return clean_path(path);
  const auto* view = dynamic_cast<const FileView*>(&invocation.files);
  if (auto shared = view != nullptr ? view->host_path(path) : Disk::canonical(path)) return *shared;
  const std::string message =
      fmt::format("A mount on or of {}, which is not a path of the node, is not modelled.", path);
  invocation.host.platform().record(NotModelled{message});
  return Error{message};
}

struct MountArguments {
  std::string type;
  std::set<std::string> options;
  std::vector<std::string> paths;
};

MountArguments read_mount_arguments(const std::vector<std::string>& words) {
  MountArguments read;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool has_value = std::next(word) != words.end();
    if (*word == "-t" && has_value) {
      read.type = *++word;
    } else if (*word == "-o" && has_value) {
      for (std::string& option : split(*++word, ',')) read.options.insert(std::move(option));
    } else if (word->starts_with("--")) {
      read.options.insert(word->substr(2));
    } else {
      read.paths.push_back(*word);
    }
  }
  return read;
}

Result<> mount_as_asked(const Invocation& invocation, const MountArguments& asked) {
  const auto target = on_node(invocation, asked.paths.back());
  if (!target) return target.error();
  const bool read_only = asked.options.contains("ro");
  Host& host = invocation.host;
  if (asked.options.contains("remount")) return remount(host, *target, read_only);
  if (asked.type == "tmpfs") return mount_tmpfs(host, *target);
  const auto source = on_node(invocation, asked.paths.front());
  if (!source) return source.error();
  const bool binds = asked.options.contains("bind") || asked.options.contains("rbind");
  return binds ? mount_bind(host, *source, *target, read_only) : mount_device(host, *source, *target, read_only);
}

}  // namespace

Result<> mount_bind(Host& host, std::string_view source, std::string_view target, bool read_only) {
  Disk& disk = host.disk();
  const FileType from = disk.type(source);
  const FileType onto = disk.type(target);
  if (from == FileType::Missing || onto == FileType::Missing) return Error{"no such file or directory"};
  if ((from == FileType::Directory) != (onto == FileType::Directory)) return Error{"not a directory"};
  disk.mounts().add({Disk::canonical(target), disk.mounts().resolve(Disk::canonical(source)), read_only});
  return {};
}

Result<> mount_tmpfs(Host& host, std::string_view target) {
  const std::string files = fmt::format("{}/{}", kTmpfsDirectory, host.platform().next_id());
  const Result<> made = host.disk().make_directories(files);
  return made ? mount_bind(host, files, target, false) : made;
}

Result<> mount_device(Host& host, std::string_view device, std::string_view target, bool read_only) {
  if (host.disk().type(device) != FileType::BlockDevice) return Error{"block device required"};
  const Result<> made = host.disk().make_directories(file_system_of(device));
  return made ? mount_bind(host, file_system_of(device), target, read_only) : made;
}

std::string file_system_of(std::string_view device) { return std::string(kFileSystemsDirectory) + clean_path(device); }

Result<> remount(Host& host, std::string_view target, bool read_only) {
  MountTable& mounts = host.disk().mounts();
  const MountTable::Entry* present = mounts.at(Disk::canonical(target));
  if (present == nullptr) return Error{"invalid argument"};
  MountTable::Entry changed{present->target, present->source, read_only};
  mounts.remove(changed.target);
  mounts.add(std::move(changed));
  return {};
}

Result<> unmount(Host& host, std::string_view target) {
  MountTable& mounts = host.disk().mounts();
  const MountTable::Entry* present = mounts.at(Disk::canonical(target));
  if (present == nullptr) return Error{"invalid argument"};
  const MountTable::Entry gone = *present;
  mounts.remove(gone.target);
  const auto shows_it = [&](const MountTable::Entry& other) { return is_within(other.source, gone.source); };
  if (parent_path(gone.source) != kTmpfsDirectory || std::ranges::any_of(mounts.within("/"), shows_it)) return {};
  return host.disk().remove(gone.source);
}

CommandResult run_mount(const Invocation& invocation) {
  const MountArguments asked = read_mount_arguments(invocation.arguments);
  if (asked.paths.empty() || asked.paths.size() > 2) return {1, "", "mount: bad usage\n"};
  const Result<> mounted = mount_as_asked(invocation, asked);
  if (mounted) return {};
  return {kMountFailure, "", fmt::format("mount: {}: {}.\n", asked.paths.back(), mounted.error().message)};
}

CommandResult run_mountpoint(const Invocation& invocation) {
  if (invocation.arguments.empty()) return {1, "", "mountpoint: bad usage\n"};
  const auto target = on_node(invocation, invocation.arguments.back());
  return {target && invocation.host.disk().mounts().at(*target) != nullptr ? 0 : kMountFailure, "", ""};
}

CommandResult run_umount(const Invocation& invocation) {
  if (invocation.arguments.empty()) return {1, "", "umount: bad usage\n"};
  const auto target = on_node(invocation, invocation.arguments.back());
  if (target && unmount(invocation.host, *target)) return {};
  return {kMountFailure, "", fmt::format("umount: {}: not mounted.\n", invocation.arguments.back())};
}

}  // namespace fauxlet::fakes::host
