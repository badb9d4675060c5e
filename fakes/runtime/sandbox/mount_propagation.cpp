#include "fakes/runtime/sandbox/mount_propagation.hpp"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "fakes/host/mounting.hpp"
#include "fakes/host/real/confined_root.hpp"
#include "src/wire/io/spawn.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr unsigned long kPropagationFlags = MS_SHARED | MS_SLAVE | MS_PRIVATE | MS_UNBINDABLE;

Answer as_answer(const host::MountOutcome& outcome) { return outcome ? 0 : -static_cast<int>(outcome.error()); }

struct Namespaces {
  wire::Descriptor mounts;
  /// The user namespace that owns them.
  wire::Descriptor users;
};

Namespaces namespaces_of(const std::string& process) {
  wire::Descriptor mounts(open((process + "/ns/mnt").c_str(), O_RDONLY | O_CLOEXEC));
  wire::Descriptor users(ioctl(mounts.get(), NS_GET_USERNS));
  return {std::move(mounts), std::move(users)};
}

}  // namespace

CallHandlers answer_mount_calls(host::Host& host, const host::FileView& files) {
  const auto on_mount = [&host, &files](const SystemCall& call) -> Answer {
    const std::uint64_t flags = call.argument(3);
    const std::optional<std::string> target = call.path(AT_FDCWD, 1);
    if (!target) return -EFAULT;
    if ((flags & kPropagationFlags) != 0) return 0;
    if ((flags & MS_MOVE) != 0) return -EINVAL;
    const host::MountRequest request{.source = call.path(AT_FDCWD, 0).value_or(""),
                                     .target = *target,
                                     .type = call.text(2).value_or(""),
                                     .bind = (flags & MS_BIND) != 0,
                                     .remount = (flags & MS_REMOUNT) != 0,
                                     .read_only = (flags & MS_RDONLY) != 0};
    return as_answer(host::mount_for(host, files, request));
  };
  const auto on_unmount = [&host, &files](const SystemCall& call) -> Answer {
    const std::optional<std::string> target = call.path(AT_FDCWD, 0);
    return target ? as_answer(host::unmount_for(host, files, *target)) : -EFAULT;
  };
  // A `mount` command that finds the newer calls missing falls back on these two.
  const auto missing = [](const SystemCall& /*call*/) -> Answer { return -ENOSYS; };
  // The launcher's own mount of /proc has no source and none of these flags, and must not be held up.
  const CallCondition has_source{.index = 0, .value = UINT32_MAX};
  const CallCondition changes_mount{.index = 3, .value = MS_REMOUNT | kPropagationFlags};
  return {{SYS_mount, on_mount, has_source},
          {SYS_mount, on_mount, changes_mount},
          {SYS_umount2, on_unmount},
          {SYS_open_tree, missing},
          {SYS_fsopen, missing},
          {SYS_mount_setattr, missing}};
}

std::vector<std::string> places_in_container(const std::vector<host::Mount>& mounts, const std::string& node_path,
                                             bool propagating) {
  std::vector<std::string> places;
  for (const host::Mount& mount : mounts) {
    const std::string shared = host::Disk::canonical(mount.host_path);
    if (node_path == shared || !is_within(node_path, shared)) continue;
    if (propagating && mount.propagation == host::Propagation::None) continue;
    places.push_back(clean_path(mount.container_path + "/" + node_path.substr(shared.size())));
  }
  return places;
}

// The source is cloned in a copy of this machine's mounts, since a mount can be cloned only from one's own namespace.
Result<> mount_in_container(const std::string& process, host::Host& host, const host::MountTable::Entry& entry,
                            const std::string& target) {
  const Namespaces spaces = namespaces_of(process);
  if (!spaces.mounts) return {};
  const FileType type = host.disk().type(entry.source);
  const bool is_device = type == FileType::BlockDevice || type == FileType::CharDevice;
  const Result<std::string> shared =
      is_device ? Result<std::string>(std::string("/dev/null")) : host.share(entry.source);
  if (!shared) return shared.error();
  const std::string& source = *shared;
  const bool read_only = entry.read_only;
  const wire::Descriptor folder = host::open_without_links(parent_path(source), O_PATH | O_DIRECTORY);
  const std::string name = base_name(source);
  int tree = -1;
  Result<> outcome = wire::run_helper({spaces.users.get()}, [&] {
    if (fchdir(folder.get()) != 0 || unshare(CLONE_NEWNS) != 0) return wire::CallFailure::of("copy the mounts");
    tree = open_tree(AT_FDCWD, name.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_SYMLINK_NOFOLLOW);
    if (tree < 0) return wire::CallFailure::of("clone a mount");
    mount_attr attributes{.attr_set = read_only ? MOUNT_ATTR_RDONLY : 0U};
    if (read_only && mount_setattr(tree, "", AT_EMPTY_PATH, &attributes, sizeof attributes) != 0)
      return wire::CallFailure::of("make a mount read-only");
    if (setns(spaces.mounts.get(), CLONE_NEWNS) != 0) return wire::CallFailure::of("join a container's mounts");
    return move_mount(tree, "", AT_FDCWD, target.c_str(), MOVE_MOUNT_F_EMPTY_PATH) == 0
               ? wire::CallFailure()
               : wire::CallFailure::of("mount");
  });
  const wire::Descriptor closed(tree);
  return outcome;
}

Result<> unmount_in_container(const std::string& process, const std::string& target) {
  const Namespaces spaces = namespaces_of(process);
  if (!spaces.mounts) return {};
  return wire::run_helper({spaces.users.get(), spaces.mounts.get()}, [&] {
    // A container that was started in between may never have had the mount.
    const bool gone = umount2(target.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW) == 0 || errno == EINVAL || errno == ENOENT;
    return gone ? wire::CallFailure() : wire::CallFailure::of("unmount");
  });
}

}  // namespace fauxlet::fakes::runtime::sandbox
