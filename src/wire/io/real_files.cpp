#include "src/wire/io/real_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "src/wire/io/descriptor.hpp"

namespace fauxlet::wire {

namespace {

/// This puts an end to reading /dev/zero.
constexpr std::size_t kLargestFile = std::size_t{256} << 20U;

Error file_error(std::string_view action, std::string_view path, int number) {
  return system_error(fmt::format("{} {}", action, path), number);
}

}  // namespace

FileType RealFiles::type(std::string_view path) const {
  struct stat status{};
  if (::stat(std::string(path).c_str(), &status) != 0) return FileType::Missing;
  if (S_ISDIR(status.st_mode)) return FileType::Directory;
  if (S_ISSOCK(status.st_mode)) return FileType::Socket;
  if (S_ISCHR(status.st_mode)) return FileType::CharDevice;
  return S_ISBLK(status.st_mode) ? FileType::BlockDevice : FileType::Regular;
}

Result<std::string> RealFiles::read(std::string_view path) const {
  const Descriptor file(::open(std::string(path).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return file_error("open", path, errno);
  // To the end, since the files of /proc and /sys do not know their size.
  std::string content;
  std::array<char, 16384> block{};
  while (content.size() <= kLargestFile) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), block.data(), block.size()));
    if (count < 0) return file_error("read", path, errno);
    if (count == 0) return content;
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  return file_error("read", path, EFBIG);
}

Result<std::vector<std::string>> RealFiles::list(std::string_view directory) const {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(directory, failure), end; entry != end; entry.increment(failure)) {
    names.push_back(entry->path().filename());
  }
  if (failure) return file_error("open", directory, failure.value());
  std::ranges::sort(names);
  return names;
}

Result<> RealFiles::write(std::string_view path, std::string content) {
  const Descriptor file(::open(std::string(path).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  if (!file) return file_error("open", path, errno);
  for (std::string_view left = content; !left.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file.get(), left.data(), left.size()));
    if (count < 0) return file_error("write", path, errno);
    left.remove_prefix(static_cast<std::size_t>(count));
  }
  if (::fdatasync(file.get()) != 0 && errno != EINVAL) return file_error("sync", path, errno);
  return {};
}

Result<> RealFiles::copy(std::string_view from, std::string_view to) {
  const Descriptor source(::open(std::string(from).c_str(), O_RDONLY | O_CLOEXEC));
  if (!source) return file_error("open", from, errno);
  const Descriptor target(::open(std::string(to).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
  if (!target) return file_error("open", to, errno);
  // Pages that wait to be written count towards a container's memory, so each part is written before the next.
  constexpr std::size_t kPart = std::size_t{8} << 20U;
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::sendfile(target.get(), source.get(), nullptr, kPart));
    if (count < 0) return file_error("write", to, errno);
    if (count == 0) return {};
    if (::fdatasync(target.get()) != 0 && errno != EINVAL) return file_error("sync", to, errno);
  }
}

Result<> RealFiles::make_directories(std::string_view path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) return file_error("mkdir", path, failure.value());
  return {};
}

Result<> RealFiles::rename(std::string_view from, std::string_view to) {
  std::error_code failure;
  std::filesystem::rename(from, to, failure);
  if (failure) return file_error("rename", fmt::format("{} {}", from, to), failure.value());
  return {};
}

Result<> RealFiles::remove(std::string_view path) {
  std::error_code failure;
  std::filesystem::remove_all(path, failure);
  if (failure) return file_error("remove", path, failure.value());
  return {};
}

}  // namespace fauxlet::wire
