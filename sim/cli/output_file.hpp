#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {

/// What a file that fauxlet writes is.
struct OutputKind {
  /// For messages: "a JSON report".
  std::string_view name;
  /// A regular expression that finds the start of such a file, and of no other. Empty if the caller knows better.
  std::string_view signature;
  /// Only its owner may read it, since it holds the values of Secrets.
  bool secret = false;
};

/// Where an output goes. A regular file is replaced in one step, so that no reader sees half of it; a device, a pipe
/// and this program's own output are simply written.
class OutputFile {
 public:
  /// Throws InputError if the path cannot be written, or holds anything but an earlier output of its kind. Changes
  /// nothing.
  OutputFile(std::string path, const OutputKind& kind);

  /// Throws InputError, and then leaves a regular file as it was.
  void write(std::string_view content) const;
  /// Empties it, for an output that is written as it comes. Throws InputError.
  wire::Descriptor open_to_append() const;
  /// Throws InputError.
  void append(const wire::Descriptor& file, std::string_view content) const;

  /// Whether it is a regular file that has content already.
  bool holds_earlier_output() const { return holds_earlier_output_; }
  /// Whether writing it would undo what is at that path.
  bool replaces(const std::string& path) const;
  const std::string& path() const { return path_; }
  /// A folder with room for its content: its own if it is a regular file.
  std::string scratch_folder() const;
  /// Throws InputError if another process has reserved the path. The reservation lasts as long as the result is kept.
  wire::Descriptor reserve() const;

 private:
  void require(bool succeeded) const;
  wire::Descriptor open_aside() const;
  std::string aside() const;

  std::string path_;
  bool secret_;
  /// The regular file, with links followed; empty for anything else.
  std::filesystem::path replaced_;
  bool holds_earlier_output_ = false;
  /// Standard output or error, if the path leads there.
  int own_stream_ = -1;
};

}  // namespace fauxlet::sim
