#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "fakes/host/real/confined_root.hpp"
#include "fakes/host/real/notifier.hpp"
#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::host {

/// Follows every change in a node's folder, whoever makes it, but for /sys. An entry that is replaced goes, then comes.
class TreeWatch {
 public:
  struct Hooks {
    std::function<FileType(const std::string& path)> type;
    std::function<void(const std::string& path, FileType before, FileType after)> changed;
    std::function<void(const std::string& directory, const Error& why)> cannot_watch;
  };

  /// The root is empty yet, and outlives this.
  TreeWatch(const ConfinedRoot& root, std::shared_ptr<Notifier> notifier, Hooks hooks);
  TreeWatch(const TreeWatch&) = delete;
  TreeWatch& operator=(const TreeWatch&) = delete;
  ~TreeWatch();

  void catch_up() { notifier_->drain(); }

 private:
  struct Known {
    FileType type = FileType::Missing;
    /// Tells one socket from the next under its name, when events were lost.
    std::int64_t modified = 0;
    /// Of a directory that is watched.
    int watch = -1;
  };

  void on_event(const std::string& directory, std::uint32_t mask, const std::string& name);
  void add(const std::string& path);
  void enter(const std::string& directory);
  void drop(const std::string& path);
  void compare(const std::string& directory);
  std::int64_t modified(const std::string& path) const;

  const ConfinedRoot& root_;
  std::shared_ptr<Notifier> notifier_;
  Hooks hooks_;
  std::map<std::string, Known> known_;
};

}  // namespace fauxlet::fakes::host
