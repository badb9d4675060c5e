#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::host {

/// A file system in memory, in which /var/run is /run. No fault applies to it.
class Disk final : public Files {
 public:
  /// Told the canonical path of each entry that is written or removed, and what is there now.
  using Observer = std::function<void(const std::string& path, FileType before, FileType after)>;

  FileType type(std::string_view path) const override;
  Result<std::string> read(std::string_view path) const override;
  Result<std::vector<std::string>> list(std::string_view directory) const override;
  Result<> write(std::string_view path, std::string content) override;
  Result<> make_directories(std::string_view path) override;
  Result<> rename(std::string_view from, std::string_view to) override;
  Result<> remove(std::string_view path) override;

  /// Writes a file, with the directories that it needs.
  Result<> put(std::string_view path, std::string content);
  /// Makes a socket or a device node in a directory that exists, in place of any file.
  Result<> make_special(std::string_view path, FileType type);
  /// The canonical paths of everything of one type beneath a directory, sorted.
  std::vector<std::string> find(std::string_view directory, FileType type) const;

  void observe(Observer observer) { observers_.push_back(std::move(observer)); }
  /// Calls `fill` when something beneath /sys is first touched.
  void fill_sys_lazily(std::function<void()> fill) { fill_sys_ = std::move(fill); }

  /// Clean, with /var/run spelt /run.
  static std::string canonical(std::string_view path);

 private:
  struct Entry {
    FileType type = FileType::Missing;
    std::string content;
  };

  std::string locate(std::string_view path) const;
  FileType type_at(std::string_view located) const;
  Result<> create(std::string_view operation, std::string_view path, Entry entry);
  void store(const std::string& located, Entry entry);
  std::vector<std::string> tree(const std::string& located) const;

  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<Observer> observers_;
  mutable std::function<void()> fill_sys_;
};

}  // namespace fauxlet::fakes::host
