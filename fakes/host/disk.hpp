#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/host/mount_table.hpp"
#include "fakes/host/permissions.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::host {

class Medium;

/// A file system in which /var/run is /run. It is in memory until it is moved. No fault applies to it.
class Disk final : public Files {
 public:
  /// Told the canonical path of each entry that is written or removed, and what is there now.
  using Observer = std::function<void(const std::string& path, FileType before, FileType after)>;

  Disk();
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk() override;

  FileType type(std::string_view path) const override;
  Result<std::string> read(std::string_view path) const override;
  Result<std::vector<std::string>> list(std::string_view directory) const override;
  Result<> write(std::string_view path, std::string content) override;
  Result<> make_directories(std::string_view path) override;
  Result<> rename(std::string_view from, std::string_view to) override;
  Result<> remove(std::string_view path) override;

  /// Writes a file, with the directories that it needs.
  Result<> put(std::string_view path, std::string content);
  /// The same for a scenario, which cannot give a mode: a script is executable.
  Result<> put_text(std::string_view path, const std::string& text);
  /// Makes a socket or a device node in a directory that exists, in place of any file.
  Result<> make_special(std::string_view path, FileType type);
  /// Makes a symbolic link where nothing is yet.
  Result<> make_link(std::string_view path, const std::string& target);
  /// None unless the path is itself a link.
  std::optional<std::string> link_target(std::string_view path) const;
  /// Permission bits.
  Result<> set_mode(std::string_view path, int mode);
  int mode(std::string_view path) const;
  Permissions& permissions() { return permissions_; }
  /// The canonical paths of everything of one type beneath a directory, sorted.
  std::vector<std::string> find(std::string_view directory, FileType type) const;
  /// The sum of the lengths of the regular files beneath a directory.
  std::int64_t bytes_beneath(std::string_view directory) const;

  /// Every path is looked up through these. A tree with a mount in it cannot be removed.
  MountTable& mounts() { return mounts_; }

  void observe(Observer observer) { observers_.push_back(std::move(observer)); }
  /// The handler is called from within each change beneath the directory, and must not use the disk.
  Subscription watch(std::string_view directory, Callback handler);
  /// Calls `fill` when something beneath /sys is first touched.
  void fill_sys_lazily(std::function<void()> fill) { fill_sys_ = std::move(fill); }

  /// Copies everything to another medium, and uses that from now on.
  Result<> move_to(std::unique_ptr<Medium> medium);
  /// Whether it is a folder of this machine, which outside programs may change at any time.
  bool real() const;
  /// Observers hear of outside programs' changes between turns; this tells them at once.
  void catch_up() const;

  /// Clean, with /var/run spelt /run.
  static std::string canonical(std::string_view path);

 private:
  struct Watch {
    Subscription::Token token;
    std::string prefix;
    Callback handler;
  };

  std::string locate(std::string_view path) const;
  Result<> create(std::string_view operation, std::string_view path, FileType type, std::string content);
  void adopt(std::unique_ptr<Medium> medium);

  std::unique_ptr<Medium> medium_;
  MountTable mounts_;
  std::vector<Observer> observers_;
  std::vector<Watch> watches_;
  Permissions permissions_{*this};
  mutable std::function<void()> fill_sys_;
};

}  // namespace fauxlet::fakes::host
