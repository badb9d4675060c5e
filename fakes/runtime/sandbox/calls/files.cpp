#include "fakes/runtime/sandbox/calls/files.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <system_error>

#include "fakes/host/real/confined_root.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

using Change = host::Permissions::Change;

enum class Purpose : std::uint8_t { Open, MakeNode, Create, Remove, SetMode, SetOwner, Status, ExtendedStatus, Access };

/// One form of a call that takes a path. The arguments that follow the path are the same in all forms of a purpose.
struct PathCall {
  Purpose purpose;
  long number;
  std::size_t path;
  /// The argument before the path is the directory in which a relative one starts.
  bool has_directory = true;
};

/// A rename removes its source and any earlier target, and creates its target.
constexpr PathCall kPathCalls[] = {
    {Purpose::Open, SYS_openat, 1},
    {Purpose::MakeNode, SYS_mknodat, 1},
    {Purpose::Create, SYS_mkdirat, 1},
    {Purpose::Create, SYS_symlinkat, 2},
    {Purpose::Create, SYS_linkat, 3},
    {Purpose::Create, SYS_renameat, 3},
    {Purpose::Create, SYS_renameat2, 3},
    {Purpose::Remove, SYS_unlinkat, 1},
    {Purpose::Remove, SYS_renameat, 1},
    {Purpose::Remove, SYS_renameat, 3},
    {Purpose::Remove, SYS_renameat2, 1},
    {Purpose::Remove, SYS_renameat2, 3},
    {Purpose::SetMode, SYS_fchmodat, 1},
    {Purpose::SetOwner, SYS_fchownat, 1},
    {Purpose::Status, SYS_newfstatat, 1},
    {Purpose::ExtendedStatus, SYS_statx, 1},
    {Purpose::Access, SYS_faccessat, 1},
    {Purpose::Access, SYS_faccessat2, 1},
#ifdef SYS_open
    {Purpose::Open, SYS_open, 0, false},
    {Purpose::MakeNode, SYS_mknod, 0, false},
    {Purpose::Create, SYS_mkdir, 0, false},
    {Purpose::Create, SYS_symlink, 1, false},
    {Purpose::Create, SYS_link, 1, false},
    {Purpose::Create, SYS_rename, 1, false},
    {Purpose::Remove, SYS_unlink, 0, false},
    {Purpose::Remove, SYS_rmdir, 0, false},
    {Purpose::Remove, SYS_rename, 0, false},
    {Purpose::Remove, SYS_rename, 1, false},
    {Purpose::SetMode, SYS_chmod, 0, false},
    {Purpose::SetOwner, SYS_chown, 0, false},
    {Purpose::SetOwner, SYS_lchown, 0, false},
    {Purpose::Status, SYS_stat, 0, false},
    {Purpose::Status, SYS_lstat, 0, false},
    {Purpose::Access, SYS_access, 0, false},
#endif
};

/// It gets the call, its path, and the index of the argument after that.
using PathHandler = std::function<Answer(const SystemCall& call, const std::string& path, std::size_t next)>;

/// `flags` narrows it to the calls that have any of these in the argument after the path.
void handle(CallHandlers& handlers, Purpose purpose, const PathHandler& handler, std::uint32_t flags = 0) {
  for (const PathCall& form : kPathCalls) {
    if (form.purpose != purpose) continue;
    const auto answer = [form, handler](const SystemCall& call) -> Answer {
      const auto path = call.path(form.has_directory ? call.integer(form.path - 1) : AT_FDCWD, form.path);
      return path ? handler(call, *path, form.path + 1) : std::nullopt;
    };
    handlers.push_back({form.number, answer});
    if (flags != 0) handlers.back().condition = CallCondition{.index = form.path + 1, .value = flags};
  }
}

Answer open_instead(const SystemCall& call, const wire::Descriptor& file, int flags) {
  return file ? call.give(file, (flags & O_CLOEXEC) != 0) : -errno;
}

int error_number_for(const std::string& message) {
  for (int number = 1; number <= EHWPOISON; ++number) {
    if (to_lower(std::generic_category().message(number)) == to_lower(message)) return number;
  }
  return EIO;
}

/// Empty unless the call binds a socket to an absolute path.
std::string bound_path(const SystemCall& call) {
  sockaddr_un address{};
  const std::size_t size = std::min(static_cast<std::size_t>(call.integer(2)), sizeof address);
  if (!call.read(1, &address, size) || address.sun_family != AF_UNIX || address.sun_path[0] != '/') return "";
  return {address.sun_path, strnlen(address.sun_path, sizeof address.sun_path)};
}

Answer give_away(const SystemCall& call, host::FileView& files, const std::string& path, std::size_t next) {
  if (files.read_only(path) || !call.open(path, O_PATH | O_NOFOLLOW)) return std::nullopt;
  const auto id = [&call](std::size_t index) {
    return call.integer(index) == -1 ? std::nullopt
                                     : std::optional<std::int64_t>(static_cast<uid_t>(call.integer(index)));
  };
  files.give(path, id(next), id(next + 1));
  return 0;
}

Answer make_device(const SystemCall& call, const std::string& path, std::size_t next) {
  const auto mode = static_cast<mode_t>(call.argument(next));
  if (!S_ISCHR(mode) && !S_ISBLK(mode)) return std::nullopt;
  const wire::Descriptor folder = call.open(parent_path(path), O_PATH | O_DIRECTORY);
  return folder && host::make_inert_device(folder.get(), base_name(path).c_str(), mode & ACCESSPERMS) ? 0 : -errno;
}

Answer open_device(const SystemCall& call, const std::string& path, std::size_t next) {
  const int flags = call.integer(next);
  if (!contains(path, "dev") || (flags & (O_PATH | O_DIRECTORY | O_EXCL)) != 0) return std::nullopt;
  struct stat status{};
  if (fstat(call.open(path, O_PATH).get(), &status) != 0 || !S_ISCHR(status.st_mode) || status.st_rdev != 0)
    return std::nullopt;
  return open_instead(call, wire::Descriptor(open("/dev/null", (flags & O_ACCMODE) | O_CLOEXEC)), flags);
}

}  // namespace

CallHandlers guard_node_files(host::FileView& files) {
  const auto guard = [&files](Change change, int refusal) {
    return [&files, change, refusal](const SystemCall& /*call*/, const std::string& path, std::size_t /*next*/) {
      return files.admits(change, path) ? Answer() : -refusal;
    };
  };
  const auto guard_open = [&files](const SystemCall& call, const std::string& path, std::size_t next) {
    const int flags = call.integer(next);
    if ((flags & O_CREAT) == 0 && files.type(path) == FileType::Missing) return Answer();
    const bool writes = (flags & O_ACCMODE) != O_RDONLY && (flags & O_EXCL) == 0;
    return files.admits(writes ? Change::Write : Change::Create, path) ? Answer() : -EACCES;
  };
  CallHandlers handlers{{SYS_bind, [&files](const SystemCall& call) {
                           const std::string path = bound_path(call);
                           return path.empty() || files.admits(Change::Create, path) ? Answer() : -EACCES;
                         }}};
  handle(handlers, Purpose::Open, guard_open, O_WRONLY | O_RDWR | O_CREAT);
  handle(handlers, Purpose::Remove, guard(Change::Remove, EACCES));
  handle(handlers, Purpose::Create, guard(Change::Create, EACCES));
  handle(handlers, Purpose::MakeNode, guard(Change::Create, EACCES));
  handle(handlers, Purpose::SetMode, guard(Change::SetMode, EPERM));
  return handlers;
}

CallHandlers strike_writes(host::FileView& files, NodeFaults& faults, const std::string& node) {
  const auto strike = [&files, &faults, node](const std::string& path) {
    const std::optional<std::string> on_node = files.read_only(path) ? std::nullopt : files.host_path(path);
    const std::optional<std::string> error = on_node ? faults.on_write(node, *on_node) : std::nullopt;
    return error ? Answer(-error_number_for(*error)) : Answer();
  };
  CallHandlers handlers;
  handle(
      handlers, Purpose::Open,
      [strike](const SystemCall& /*call*/, const std::string& path, std::size_t /*next*/) { return strike(path); },
      O_WRONLY | O_RDWR);
  handle(handlers, Purpose::Remove,
         [&files, strike](const SystemCall& /*call*/, const std::string& path, std::size_t /*next*/) {
           return files.type(path) == FileType::Missing ? Answer() : strike(path);
         });
  return handlers;
}

CallHandlers answer_chown(host::FileView& files) {
  CallHandlers handlers{{SYS_fchown, [&files](const SystemCall& call) {
                           const std::optional<std::string> path = call.path_of_descriptor(call.integer(0));
                           return path ? give_away(call, files, *path, 1) : std::nullopt;
                         }}};
  handle(handlers, Purpose::SetOwner, [&files](const SystemCall& call, const std::string& path, std::size_t next) {
    return give_away(call, files, path, next);
  });
  return handlers;
}

CallHandlers answer_device_calls() {
  CallHandlers handlers;
  handle(handlers, Purpose::MakeNode, make_device);
  handle(handlers, Purpose::Open, open_device);
  return handlers;
}

CallHandlers lead_to_node(const std::vector<std::string>& paths, host::Host& host, bool with_status) {
  using Use = std::function<Answer(const SystemCall& call, const wire::Descriptor& file, std::size_t next)>;
  const auto on_node = [&paths, &host](const Use& use) -> PathHandler {
    return [paths, &host, use](const SystemCall& call, const std::string& path, std::size_t next) -> Answer {
      if (std::ranges::none_of(paths, [&](const std::string& top) { return is_within(path, top); }))
        return std::nullopt;
      const FileType type = host.disk().type(path);
      const Result<std::string> source = host.share(path);
      if (!source || (type != FileType::Regular && type != FileType::Directory)) return -ENOENT;
      return use(call, host::open_without_links(*source, O_RDONLY | O_NONBLOCK), next);
    };
  };
  CallHandlers handlers;
  handle(handlers, Purpose::Open, on_node([](const SystemCall& call, const wire::Descriptor& file, std::size_t next) {
           return (call.integer(next) & O_ACCMODE) == O_RDONLY ? open_instead(call, file, call.integer(next)) : -EROFS;
         }));
  if (!with_status) return handlers;
  handle(handlers, Purpose::Access,
         on_node([](const SystemCall& /*call*/, const wire::Descriptor& /*file*/, std::size_t /*next*/) { return 0; }));
  handle(handlers, Purpose::Status, on_node([](const SystemCall& call, const wire::Descriptor& file, std::size_t next) {
           struct stat status{};
           return fstat(file.get(), &status) == 0 && call.write(next, &status, sizeof status) ? 0 : -EFAULT;
         }));
  handle(handlers, Purpose::ExtendedStatus,
         on_node([](const SystemCall& call, const wire::Descriptor& file, std::size_t next) {
           struct statx status{};
           const bool read = statx(file.get(), "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status) == 0;
           return read && call.write(next + 2, &status, sizeof status) ? 0 : -EFAULT;
         }));
  return handlers;
}

}  // namespace fauxlet::fakes::runtime::sandbox
