#include "sim/cli/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {
namespace {

int own_stream_at(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat own{};
    if (fstat(stream, &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino) return stream;
  }
  return -1;
}

/// False, with errno set, if it fails.
bool write_all(const wire::Descriptor& file, std::string_view content) {
  while (file && !content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    content.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
  return static_cast<bool>(file);
}

bool starts_as(const std::string& path, std::string_view signature) {
  std::string start(4096, '\0');
  start.resize(static_cast<std::size_t>(std::ifstream(path).read(start.data(), std::ssize(start)).gcount()));
  return Regex::compile(signature)->search(start);
}

std::filesystem::path resolved(const std::string& path, std::error_code& error) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
}

}  // namespace

OutputFile::OutputFile(std::string path, const OutputKind& kind) : path_(std::move(path)), secret_(kind.secret) {
  struct stat file{};
  if (stat(path_.c_str(), &file) == 0) {
    own_stream_ = own_stream_at(file);
    if (own_stream_ >= 0) return;
    if (S_ISDIR(file.st_mode)) throw InputError{{path_}, "cannot be written: it is a folder"};
    // Opening a pipe would wait for its reader, and closing it again would end the reader's input.
    require(access(path_.c_str(), W_OK) == 0);
    if (!S_ISREG(file.st_mode)) return;
    holds_earlier_output_ = file.st_size > 0;
    if (holds_earlier_output_ && !starts_as(path_, kind.signature))
      throw InputError{{path_},
                       fmt::format("this is not {} of fauxlet's, so it is not replaced; name another file", kind.name)};
  } else {
    require(errno == ENOENT);
  }
  std::error_code unresolved;
  replaced_ = resolved(path_, unresolved);
  if (unresolved) throw InputError{{path_}, "cannot be written: " + to_lower(unresolved.message())};
  require(static_cast<bool>(open_aside()));
  unlink(aside().c_str());
}

void OutputFile::write(std::string_view content) const {
  if (replaced_.empty()) return append(open_to_append(), content);
  if (write_all(open_aside(), content) && std::rename(aside().c_str(), replaced_.c_str()) == 0) return;
  const int cause = errno;
  unlink(aside().c_str());
  errno = cause;
  require(false);
}

wire::Descriptor OutputFile::open_to_append() const {
  if (!replaced_.empty()) write("");
  wire::Descriptor file(own_stream_ >= 0 ? fcntl(own_stream_, F_DUPFD_CLOEXEC, 0)
                                         : open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  require(static_cast<bool>(file));
  return file;
}

void OutputFile::append(const wire::Descriptor& file, std::string_view content) const {
  require(write_all(file, content));
}

bool OutputFile::replaces(const std::string& path) const {
  std::error_code unresolved;
  return !replaced_.empty() && replaced_ == resolved(path, unresolved);
}

std::string OutputFile::scratch_folder() const {
  std::error_code unusable;
  return replaced_.empty() ? std::filesystem::temp_directory_path(unusable) / "." : replaced_.parent_path();
}

// The file may not exist yet and is replaced later, so the lock is on one byte of its folder, chosen by its name. That
// leaves nothing behind. A folder takes only shared locks, and a second holder is found by asking.
wire::Descriptor OutputFile::reserve() const {
  if (replaced_.empty()) return {};
  wire::Descriptor folder(open(replaced_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct flock lock{.l_type = F_RDLCK,
                    .l_whence = SEEK_SET,
                    .l_start = static_cast<off_t>(stable_hash(replaced_.filename().native()) >> 2U),
                    .l_len = 1};
  if (fcntl(folder.get(), F_OFD_SETLK, &lock) != 0) return {};
  lock.l_type = F_WRLCK;
  if (fcntl(folder.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
    throw InputError{{path_}, "another fauxlet serve is using this file; stop it, or name another file"};
  return folder;
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) throw InputError{{path_}, "cannot be written: " + to_lower(std::strerror(errno))};
}

wire::Descriptor OutputFile::open_aside() const {
  struct stat old{};
  const mode_t mode = secret_ ? 0600 : stat(replaced_.c_str(), &old) == 0 ? old.st_mode & 0777 : 0666;
  unlink(aside().c_str());
  return wire::Descriptor(open(aside().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

/// Shards in containers share a folder and a process ID, so the name depends on the file's too.
std::string OutputFile::aside() const {
  return replaced_.parent_path() / fmt::format(".fauxlet-{}-{:x}.tmp", getpid(), stable_hash(replaced_.native()));
}

}  // namespace fauxlet::sim
