#include "fakes/host/mounting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {
namespace {

constexpr std::string_view kTmpfsDirectory = "/run/tmpfs";
constexpr std::string_view kFileSystemsDirectory = "/var/lib/filesystems";
constexpr int kMountFailure = 32;

/// None if the path is private to the process. Whoever may mount has the devices of its node.
std::optional<std::string> on_node(const Files& files, const std::string& path) {
  const auto* view = dynamic_cast<const FileView*>(&files);
  return view == nullptr || is_within(clean_path(path), "/dev") ? Disk::canonical(path) : view->host_path(path);
}

bool reaches_node(const Files& files, const std::string& target) {
  const auto* view = dynamic_cast<const FileView*>(&files);
  return view == nullptr || view->propagates_to_node(target);
}

MountOutcome bind_on_node(Disk& disk, const std::string& source, const std::string& target, bool read_only) {
  const FileType from = disk.type(source);
  const FileType onto = disk.type(target);
  if (from == FileType::Missing || onto == FileType::Missing) return std::errc::no_such_file_or_directory;
  if ((from == FileType::Directory) != (onto == FileType::Directory)) return std::errc::not_a_directory;
  disk.mounts().add({target, disk.mounts().resolve(source), read_only});
  return {};
}

MountOutcome remount_on_node(MountTable& mounts, const std::string& target, bool read_only) {
  const MountTable::Entry* present = mounts.at(target);
  if (present == nullptr) return std::errc::invalid_argument;
  if (present->read_only == read_only) return {};
  const MountTable::Entry changed{target, present->source, read_only};
  mounts.remove(target);
  mounts.add(changed);
  return {};
}

/// None unless there are one or two paths.
std::optional<MountRequest> read_mount_arguments(const std::vector<std::string>& words) {
  MountRequest request;
  std::vector<std::string> options;
  std::vector<std::string> paths;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool has_value = std::next(word) != words.end();
    if (*word == "-t" && has_value) {
      request.type = *++word;
    } else if (*word == "-o" && has_value) {
      std::ranges::copy(split(*++word, ','), std::back_inserter(options));
    } else if (word->starts_with("--")) {
      options.push_back(word->substr(2));
    } else {
      paths.push_back(*word);
    }
  }
  if (paths.empty() || paths.size() > 2) return std::nullopt;
  const auto has = [&](std::string_view option) { return std::ranges::count(options, option) > 0; };
  return MountRequest{paths.front(),  paths.back(), request.type, has("bind") || has("rbind"),
                      has("remount"), has("ro")};
}

}  // namespace

MountOutcome mount_for(Host& host, const Files& files, const MountRequest& request) {
  const auto refuse = [&](const std::string& why) {
    host.platform().record(NotModelled{fmt::format(
        "On node {}, the mount at {} is refused, since {}, which is not modelled.", host.name(), request.target, why)});
    return std::errc::operation_not_permitted;
  };
  const std::optional<std::string> target = on_node(files, request.target);
  if (!target || !reaches_node(files, request.target))
    return refuse("no volume with mountPropagation: Bidirectional holds that path, and it would stay in its container");
  Disk& disk = host.disk();
  if (request.remount) return remount_on_node(disk.mounts(), *target, request.read_only);

  std::optional<std::string> source = on_node(files, request.source);
  if (request.bind) {
    if (!source) return refuse("its source " + request.source + " is private to its container");
    return bind_on_node(disk, *source, *target, request.read_only);
  }
  if (request.type == "tmpfs") {
    source = fmt::format("{}/{}", kTmpfsDirectory, host.platform().next_id());
  } else if (source && disk.type(*source) == FileType::BlockDevice) {
    source = file_system_of(*source);
  } else {
    return source && is_within(*source, "/dev") ? std::errc::no_such_file_or_directory
                                                : refuse("its type is " + quote(request.type));
  }
  if (!disk.make_directories(*source)) return std::errc::io_error;
  return bind_on_node(disk, *source, *target, request.read_only);
}

// The files of a tmpfs go with the last mount that shows them.
MountOutcome unmount_for(Host& host, const Files& files, const std::string& target) {
  MountTable& mounts = host.disk().mounts();
  const MountTable::Entry* present = mounts.at(on_node(files, target).value_or(""));
  if (present == nullptr || !reaches_node(files, target))
    return files.type(target) == FileType::Missing ? std::errc::no_such_file_or_directory : std::errc::invalid_argument;
  const MountTable::Entry gone = *present;
  mounts.remove(gone.target);
  const auto shows_it = [&](const MountTable::Entry& other) { return is_within(other.source, gone.source); };
  if (parent_path(gone.source) == kTmpfsDirectory && std::ranges::none_of(mounts.within("/"), shows_it))
    std::ignore = host.disk().remove(gone.source);
  return {};
}

std::string reason_of(std::errc error) { return to_lower(std::make_error_code(error).message()); }

std::string file_system_of(std::string_view device) { return std::string(kFileSystemsDirectory) + clean_path(device); }

CommandResult run_mount(const Invocation& invocation) {
  const std::optional<MountRequest> request = read_mount_arguments(invocation.arguments);
  if (!request) return {1, "", "mount: bad usage\n"};
  const MountOutcome mounted = mount_for(invocation.host, invocation.files, *request);
  if (mounted) return {};
  return {kMountFailure, "", fmt::format("mount: {}: {}.\n", request->target, reason_of(mounted.error()))};
}

CommandResult run_mountpoint(const Invocation& invocation) {
  if (invocation.arguments.empty()) return {1, "", "mountpoint: bad usage\n"};
  const std::string target = on_node(invocation.files, invocation.arguments.back()).value_or("");
  return {invocation.host.disk().mounts().at(target) != nullptr ? 0 : kMountFailure, "", ""};
}

CommandResult run_umount(const Invocation& invocation) {
  if (invocation.arguments.empty()) return {1, "", "umount: bad usage\n"};
  if (unmount_for(invocation.host, invocation.files, invocation.arguments.back())) return {};
  return {kMountFailure, "", fmt::format("umount: {}: not mounted.\n", invocation.arguments.back())};
}

}  // namespace fauxlet::fakes::host
