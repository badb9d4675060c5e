#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"

namespace fauxlet {

enum class FileType : std::uint8_t { Missing, Regular, Directory, Socket, CharDevice, BlockDevice };

/// The seam for a file system. Paths are absolute. Errors read as Go's do:
/// "open /etc/cdi/gpu.json: no such file or directory".
class Files {
 public:
  virtual ~Files() = default;

  virtual FileType type(std::string_view path) const = 0;
  virtual Result<std::string> read(std::string_view path) const = 0;
  /// The names in a directory, sorted.
  virtual Result<std::vector<std::string>> list(std::string_view directory) const = 0;

  /// Creates or replaces a file in a directory that exists.
  virtual Result<> write(std::string_view path, std::string content) = 0;
  /// Writes what another file holds. On a real file system that takes little memory, however large the file is.
  virtual Result<> copy(std::string_view from, std::string_view to);
  virtual Result<> make_directories(std::string_view path) = 0;
  virtual Result<> rename(std::string_view from, std::string_view to) = 0;
  /// Removes a file or a whole tree. A missing path is no error.
  virtual Result<> remove(std::string_view path) = 0;
};

/// Makes the directory, writes `PATH.tmp` and renames it, so that no reader sees half a file.
Result<> write_atomically(Files& files, std::string_view path, std::string content);
/// The same for what another file holds.
Result<> copy_atomically(Files& files, std::string_view from, std::string_view to);

/// Resolves `.`, `..` and repeated slashes by the text alone. The result is absolute, and `..` stops at the root.
std::string clean_path(std::string_view path);
std::string join_path(std::string_view directory, std::string_view name);
std::string parent_path(std::string_view path);
std::string base_name(std::string_view path);
/// True if the clean `path` is `directory` or lies beneath it.
bool is_within(std::string_view path, std::string_view directory);

}  // namespace fauxlet
