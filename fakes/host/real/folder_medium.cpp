#include "fakes/host/real/folder_medium.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <utility>

namespace fauxlet::fakes::host {

namespace {

constexpr std::size_t kLargestFile = std::size_t{16} << 20U;
constexpr std::size_t kReadSize = 16384;
constexpr int kDeepestTree = 256;
constexpr int kDirectoryMode = 0755;
constexpr int kFileMode = 0644;
constexpr int kDeviceMode = 0666;

Result<> outcome_of_call(int returned) {
  if (returned != 0) return last_failure();
  return {};
}

Result<> remove_tree(int parent, const char* name, int depth) {
  if (::unlinkat(parent, name, 0) == 0 || errno == ENOENT) return {};
  if (errno != EISDIR) return last_failure();
  if (depth > kDeepestTree) return Error{"too many levels of directories"};
  const wire::Descriptor directory(::openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!directory) return last_failure();
  // A kubelet is root, whom no mode holds back.
  ::chmod(proc_path(directory).c_str(), kDirectoryMode);
  for (const DirectoryEntry& entry : entries_of(directory)) {
    if (auto removed = remove_tree(directory.get(), entry.name.c_str(), depth + 1); !removed) return removed;
  }
  return outcome_of_call(::unlinkat(parent, name, AT_REMOVEDIR));
}

Result<> check_regular(const wire::Descriptor& file) {
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) return last_failure();
  if (!S_ISREG(status.st_mode)) return Error{"not a regular file"};
  return {};
}

/// All zeros if the path is missing.
struct stat status_in(const ConfinedRoot& root, const std::string& path) {
  struct stat status{};
  if (const auto found = root.open(path, O_PATH)) ::fstat(found->get(), &status);
  return status;
}

}  // namespace

FolderMedium::FolderMedium(ConfinedRoot root, std::shared_ptr<Notifier> notifier, Hooks hooks)
    : root_(std::move(root)),
      watch_(root_, std::move(notifier),
             {[this](const std::string& path) { return type(path); },
              [this](const std::string& path, FileType before, FileType after) { on_changed(path, before, after); },
              std::move(hooks.cannot_watch)}) {}

void FolderMedium::on_changed(const std::string& path, FileType before, FileType after) {
  if (after == FileType::Missing && type(path) == FileType::Missing) devices_.erase(path);
  tell(path, before, after);
}

FileType FolderMedium::type(const std::string& path) const {
  const auto found = root_.open(path, O_PATH);
  struct stat status{};
  if (!found || ::fstat(found->get(), &status) != 0) return FileType::Missing;
  if (S_ISDIR(status.st_mode)) return FileType::Directory;
  if (S_ISSOCK(status.st_mode)) return FileType::Socket;
  if (S_ISBLK(status.st_mode)) return FileType::BlockDevice;
  // A pipe, like a terminal, is a stream with nothing stored.
  if (!S_ISREG(status.st_mode)) return FileType::CharDevice;
  const auto device = devices_.find(path);
  return device == devices_.end() ? FileType::Regular : device->second;
}

Result<std::string> FolderMedium::read(const std::string& path) const {
  // Merely opening a pipe or a device has effects, so the file is first only looked at.
  const auto found = root_.open(path, O_PATH);
  if (!found) return found.error();
  if (const Result<> regular = check_regular(*found); !regular) {
    struct stat status{};
    const bool is_device = ::fstat(found->get(), &status) == 0 && S_ISCHR(status.st_mode);
    return is_device ? Result<std::string>("") : regular.error();
  }
  const wire::Descriptor file(::open(proc_path(*found).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) return last_failure();

  std::string text;
  std::array<char, kReadSize> buffer{};
  while (text.size() <= kLargestFile) {
    const ssize_t got = ::read(file.get(), buffer.data(), buffer.size());
    if (got == 0) return text;
    if (got < 0 && errno != EINTR) return last_failure();
    if (got > 0) text.append(buffer.data(), static_cast<std::size_t>(got));
  }
  return Error{"file too large: fauxlet reads at most 16 MiB"};
}

Result<std::vector<std::string>> FolderMedium::list(const std::string& directory) const {
  const auto opened = root_.open(directory, O_RDONLY | O_DIRECTORY);
  if (!opened) return opened.error();
  std::vector<std::string> names;
  for (DirectoryEntry& entry : entries_of(*opened)) names.push_back(std::move(entry.name));
  return names;
}

std::vector<std::string> FolderMedium::tree(const std::string& path) const {
  if (type(path) == FileType::Missing) return {};
  std::vector<std::string> paths;
  if (path != "/") paths.push_back(path);
  for (std::vector<std::string> unread{path}; !unread.empty();) {
    const std::string directory = std::move(unread.back());
    unread.pop_back();
    const auto opened = root_.open(directory, O_RDONLY | O_DIRECTORY);
    if (!opened) continue;
    for (const DirectoryEntry& entry : entries_of(*opened)) {
      paths.push_back(join_path(directory, entry.name));
      if (entry.directory) unread.push_back(paths.back());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::optional<std::string> FolderMedium::link_target(const std::string& path) const {
  const auto found = root_.open(path, O_PATH | O_NOFOLLOW);
  std::array<char, PATH_MAX> target;  // NOLINT(cppcoreguidelines-pro-type-member-init): readlinkat fills it
  const ssize_t length = found ? ::readlinkat(found->get(), "", target.data(), target.size()) : -1;
  if (length < 0) return std::nullopt;
  return std::string(target.data(), static_cast<std::size_t>(length));
}

std::int64_t FolderMedium::size(const std::string& path) const { return status_in(root_, path).st_size; }

int FolderMedium::mode(const std::string& path) const {
  return static_cast<int>(status_in(root_, path).st_mode & ACCESSPERMS);
}

Result<> FolderMedium::change(const std::string& path, const Change& make) {
  if (path == "/" || path.find('\0') != std::string::npos) return Error{"invalid argument"};
  const auto directory = root_.open(parent_path(path), O_PATH | O_DIRECTORY);
  if (!directory) return directory.error();
  // Observers learn of this change from the kernel too, and so of all changes in their true order.
  catch_up();
  Result<> made = make(directory->get(), base_name(path).c_str());
  catch_up();
  return made;
}

// In place, since a container may have the file itself mounted.
Result<> FolderMedium::write_file(const std::string& path, const std::string& content) const {
  const auto file = root_.open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY, kFileMode);
  if (!file) return file.error();
  if (auto regular = check_regular(*file); !regular) return regular;
  for (std::string_view left = content; !left.empty();) {
    const ssize_t written = ::write(file->get(), left.data(), left.size());
    if (written < 0 && errno != EINTR) return last_failure();
    if (written > 0) left.remove_prefix(static_cast<std::size_t>(written));
  }
  return {};
}

Result<> FolderMedium::store(const std::string& path, FileType type, std::string content) {
  return change(path, [&](int directory, const char* name) -> Result<> {
    if (type == FileType::Directory) {
      if (::mkdirat(directory, name, kDirectoryMode) == 0) return {};
      const Error failure = last_failure();
      return this->type(path) == FileType::Directory ? Result<>() : failure;
    }
    const FileType there = this->type(path);
    if (there != FileType::Missing && (there != FileType::Regular || type != FileType::Regular)) {
      if (::unlinkat(directory, name, 0) != 0) return last_failure();
    }
    devices_.erase(path);
    if (type == FileType::Socket) return outcome_of_call(::mknodat(directory, name, S_IFSOCK | kDirectoryMode, 0));
    // An overlay file system refuses even that.
    if (type == FileType::CharDevice && make_inert_device(directory, name, kFileMode)) return {};
    if (type != FileType::Regular) devices_[path] = type;
    return write_file(path, content);
  });
}

Result<> FolderMedium::link(const std::string& path, const std::string& target) {
  return change(path, [&](int directory, const char* name) {
    // Such a link stands for a device, and libraries look for devices without following links.
    if (target == "/dev/null" && make_inert_device(directory, name, kDeviceMode)) return Result<>();
    return outcome_of_call(::symlinkat(target.c_str(), directory, name));
  });
}

Result<> FolderMedium::set_mode(const std::string& path, int mode) {
  const auto found = root_.open(path, O_PATH);
  if (!found) return found.error();
  // Every user of a sandbox is the owner here, so the owner may do whatever anybody may.
  const auto bits = static_cast<mode_t>(mode) & ACCESSPERMS;
  return outcome_of_call(
      ::chmod(proc_path(*found).c_str(), bits | ((bits << 3U) & S_IRWXU) | ((bits << 6U) & S_IRWXU) | S_IRUSR));
}

Result<> FolderMedium::rename(const std::string& from, const std::string& to) {
  const auto source = root_.open(parent_path(from), O_PATH | O_DIRECTORY);
  if (!source) return source.error();
  return change(to, [&](int directory, const char* name) -> Result<> {
    if (::renameat(source->get(), base_name(from).c_str(), directory, name) != 0) return last_failure();
    devices_.erase(to);
    if (auto device = devices_.extract(from)) devices_[to] = device.mapped();
    return {};
  });
}

Result<> FolderMedium::remove(const std::string& path) {
  if (path == "/") {
    for (const std::string& name : list(path).value_or({})) {
      if (auto removed = remove(path + name); !removed) return removed;
    }
    return {};
  }
  if (type(parent_path(path)) != FileType::Directory) return {};
  return change(path, [](int directory, const char* name) { return remove_tree(directory, name, 0); });
}

}  // namespace fauxlet::fakes::host
