#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::fakes::host {

/// A folder that stands for "/": no `..` and no link that a program leaves in it leads out. An error is only the
/// reason, as Go words it.
class ConfinedRoot {
 public:
  /// Makes the folder, which must be new.
  static Result<ConfinedRoot> make(const std::string& folder);

  Result<wire::Descriptor> open(const std::string& path, int flags, int mode = 0) const;
  /// For reading, and only if no part of the path is a link.
  Result<wire::Descriptor> open_plain_directory(const std::string& path) const;
  /// The path on this machine, free of links, of something that exists.
  Result<std::string> real_path(const std::string& path) const;
  /// Where `path` leads, as a path beneath this root.
  Result<std::string> resolve(const std::string& path) const;

 private:
  ConfinedRoot(wire::Descriptor root, std::string folder) : root_(std::move(root)), folder_(std::move(folder)) {}

  wire::Descriptor root_;
  std::string folder_;
};

/// Opens a path for which the directory `root` stands for "/". On failure it is empty, and `errno` is set.
wire::Descriptor open_beneath(int root, const std::string& path, int flags, int mode = 0, std::uint64_t resolve = 0);

/// The same for a path of this machine, and only if no part of it is a link.
wire::Descriptor open_without_links(const std::string& path, int flags);
/// Makes the character device with the numbers 0 and 0, which takes no privilege and which nothing can open.
bool make_inert_device(int directory, const char* name, unsigned mode);

struct DirectoryEntry {
  std::string name;
  /// A link to a directory is none.
  bool directory = false;
};

/// Sorted by name.
std::vector<DirectoryEntry> entries_of(const wire::Descriptor& directory);
/// A name for calls that take no descriptor.
std::string proc_path(const wire::Descriptor& descriptor);
/// Of `errno`.
Error last_failure();

}  // namespace fauxlet::fakes::host
