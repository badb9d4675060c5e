#include "fakes/host/real/confined_root.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <system_error>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {

namespace {

constexpr int kOpenAttempts = 64;

Result<wire::Descriptor> open_in_root(int root, const std::string& path, int flags, int mode, std::uint64_t resolve) {
  if (path.find('\0') != std::string::npos) return Error{"invalid argument"};
  wire::Descriptor opened = open_beneath(root, path, flags, mode, resolve);
  if (!opened) return last_failure();
  return opened;
}

}  // namespace

wire::Descriptor open_beneath(int root, const std::string& path, int flags, int mode, std::uint64_t resolve) {
  open_how how{};
  how.flags = static_cast<std::uint64_t>(flags | O_CLOEXEC);
  how.mode = static_cast<std::uint64_t>(mode);
  how.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS | resolve;
  // The kernel gives up on a `..` whenever anything on this machine is renamed or mounted meanwhile.
  for (int attempt = 1;; ++attempt) {
    wire::Descriptor opened(static_cast<int>(::syscall(SYS_openat2, root, path.c_str(), &how, sizeof how)));
    if (opened || (errno != EAGAIN && errno != EINTR) || attempt == kOpenAttempts) return opened;
  }
}

wire::Descriptor open_without_links(const std::string& path, int flags) {
  const wire::Descriptor root(::open("/", O_PATH | O_CLOEXEC));
  return open_beneath(root.get(), path, flags, 0, RESOLVE_NO_SYMLINKS);
}

bool make_inert_device(int directory, const char* name, unsigned mode) {
  return ::mknodat(directory, name, S_IFCHR | mode, 0) == 0;
}

Result<ConfinedRoot> ConfinedRoot::make(const std::string& folder) {
  std::error_code failure;
  const bool made = std::filesystem::create_directories(folder, failure);
  if (!made) return Error{fmt::format("mkdir {}: {}", folder, failure ? to_lower(failure.message()) : "file exists")};
  wire::Descriptor root(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!root) return wire::system_error("open " + folder);
  if (const auto tried = open_in_root(root.get(), "/", O_PATH, 0, 0); !tried) {
    return Error{"outside programs need openat2, which Linux has from 5.6 on: " + tried.error().message};
  }
  std::string real = std::filesystem::read_symlink(proc_path(root), failure).string();
  if (failure) return Error{"outside programs need /proc: " + to_lower(failure.message())};
  return ConfinedRoot(std::move(root), std::move(real));
}

Result<wire::Descriptor> ConfinedRoot::open(const std::string& path, int flags, int mode) const {
  return open_in_root(root_.get(), path, flags, mode, 0);
}

Result<wire::Descriptor> ConfinedRoot::open_plain_directory(const std::string& path) const {
  return open_in_root(root_.get(), path, O_RDONLY | O_DIRECTORY, 0, RESOLVE_NO_SYMLINKS);
}

Result<std::string> ConfinedRoot::real_path(const std::string& path) const {
  const auto found = open(path, O_PATH);
  if (!found) return found.error();
  std::error_code failure;
  std::string real = std::filesystem::read_symlink(proc_path(*found), failure).string();
  if (failure) return Error{to_lower(failure.message())};
  if (!is_within(real, folder_)) return Error{"no such file or directory"};
  return real;
}

Result<std::string> ConfinedRoot::resolve(const std::string& path) const {
  const auto real = real_path(path);
  if (!real) return real.error();
  return clean_path(real->substr(folder_.size()));
}

std::vector<DirectoryEntry> entries_of(const wire::Descriptor& directory) {
  std::vector<DirectoryEntry> entries;
  wire::Descriptor own(::openat(directory.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  DIR* stream = own ? ::fdopendir(own.get()) : nullptr;
  if (stream == nullptr) return entries;
  own.release();
  while (const dirent* entry = ::readdir(stream)) {
    std::string name = entry->d_name;
    if (name == "." || name == "..") continue;
    struct stat status{};
    const bool is_directory =
        entry->d_type == DT_UNKNOWN
            ? ::fstatat(directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode)
            : entry->d_type == DT_DIR;
    entries.push_back({std::move(name), is_directory});
  }
  ::closedir(stream);
  std::ranges::sort(entries, {}, &DirectoryEntry::name);
  return entries;
}

std::string proc_path(const wire::Descriptor& descriptor) { return fmt::format("/proc/self/fd/{}", descriptor.get()); }

Error last_failure() { return {to_lower(std::generic_category().message(errno))}; }

}  // namespace fauxlet::fakes::host
