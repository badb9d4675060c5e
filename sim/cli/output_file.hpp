#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fauxlet::sim {

/// Where a report goes. A regular file is replaced in one step, so that no reader sees half of it; a device, a pipe
/// and this program's own output are simply written.
class OutputFile {
 public:
  /// Throws InputError if the path cannot be written. Changes nothing. `mode` is for a file that is new.
  explicit OutputFile(std::string path, unsigned mode = 0666);

  /// Throws InputError, and then leaves a regular file as it was.
  void write(std::string_view content) const;
  /// Whether writing one would undo the other.
  bool collides_with(const OutputFile& other) const { return !replaced_.empty() && replaced_ == other.replaced_; }

 private:
  void require(bool succeeded) const;
  int open_aside() const;
  std::string aside() const;

  std::string path_;
  unsigned mode_;
  /// The regular file, with links followed; empty for anything else.
  std::filesystem::path replaced_;
  /// Standard output or error, if the path leads there.
  int own_stream_ = -1;
};

}  // namespace fauxlet::sim
