#include "sim/cli/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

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
bool write_and_close(int descriptor, std::string_view content) {
  std::FILE* file = descriptor >= 0 ? fdopen(descriptor, "w") : nullptr;
  if (file == nullptr) return false;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  return std::fclose(file) == 0 && written;
}

}  // namespace

OutputFile::OutputFile(std::string path, unsigned mode) : path_(std::move(path)), mode_(mode) {
  struct stat file{};
  if (stat(path_.c_str(), &file) == 0) {
    own_stream_ = own_stream_at(file);
    if (own_stream_ >= 0) return;
    if (S_ISDIR(file.st_mode)) throw InputError{{path_}, "cannot be written: it is a folder"};
    // Opening a pipe would wait for its reader, and closing it again would end the reader's input.
    require(access(path_.c_str(), W_OK) == 0);
    if (!S_ISREG(file.st_mode)) return;
  } else {
    require(errno == ENOENT);
  }
  std::error_code unresolved;
  replaced_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path_, unresolved), unresolved);
  if (unresolved) throw InputError{{path_}, "cannot be written: " + to_lower(unresolved.message())};
  require(write_and_close(open_aside(), ""));
  unlink(aside().c_str());
}

void OutputFile::write(std::string_view content) const {
  if (own_stream_ >= 0) return require(write_and_close(dup(own_stream_), content));
  if (replaced_.empty()) return require(write_and_close(open(path_.c_str(), O_WRONLY | O_CLOEXEC), content));

  if (write_and_close(open_aside(), content) && std::rename(aside().c_str(), replaced_.c_str()) == 0) return;
  const int cause = errno;
  unlink(aside().c_str());
  errno = cause;
  require(false);
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) throw InputError{{path_}, "cannot be written: " + to_lower(std::strerror(errno))};
}

int OutputFile::open_aside() const {
  struct stat old{};
  const mode_t mode = stat(replaced_.c_str(), &old) == 0 ? old.st_mode & 0777 : mode_;
  unlink(aside().c_str());
  return open(aside().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/// Shards in containers share a folder and a process ID, so the name depends on the file's too.
std::string OutputFile::aside() const {
  return replaced_.parent_path() / fmt::format(".fauxlet-{}-{:x}.tmp", getpid(), stable_hash(replaced_.native()));
}

}  // namespace fauxlet::sim
