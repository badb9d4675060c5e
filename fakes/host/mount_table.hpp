#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/subscription.hpp"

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
  void add(const Entry& entry);
  /// Takes the topmost mount off the target. False if there is none.
  bool remove(const std::string& target);
  /// For a machine that loses its power, so no observer is told.
  void clear() { entries_.clear(); }

  using Observer = std::function<void(const Entry& entry, bool mounted)>;
  /// The observer is called from within `add` and `remove`.
  Subscription observe(Observer observer);

  /// Where the file that is seen at `path` is kept.
  std::string resolve(std::string path) const;
  /// The topmost mount on exactly this target, or null.
  const Entry* at(std::string_view target) const;
  /// The mounts on the path and beneath it, the outer and the earlier first.
  std::vector<Entry> within(const std::string& path) const;

 private:
  void tell(const Entry& entry, bool mounted);

  std::vector<std::pair<Subscription::Token, Observer>> observers_;
  std::multimap<std::string, Entry, std::less<>> entries_;
};

}  // namespace fauxlet::fakes::host
