#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::fakes::host {

/// What is mounted on a machine. Every mount shows another place of its one disk. Paths are canonical.
class MountTable {
 public:
  struct Entry {
    std::string target;
    /// Where the files are kept, which is beneath no mount.
    std::string source;
    bool read_only = false;
  };

  /// A second mount on one target hides the first.
  void add(Entry entry);
  /// Takes the topmost mount off the target. False if there is none.
  bool remove(const std::string& target);
  void clear() { entries_.clear(); }

  /// Where the file that is seen at `path` is kept.
  std::string resolve(std::string path) const;
  /// The topmost mount on exactly this target, or null.
  const Entry* at(std::string_view target) const;
  /// The mounts on the path and beneath it, the outer and the earlier first.
  std::vector<Entry> within(const std::string& path) const;

 private:
  std::multimap<std::string, Entry, std::less<>> entries_;
};

}  // namespace fauxlet::fakes::host
