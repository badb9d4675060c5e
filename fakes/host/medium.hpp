#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::host {

/// Where a `Disk` keeps its files. Paths are canonical, and an error is only the reason: "is a directory".
class Medium {
 public:
  using Observer = std::function<void(const std::string& path, FileType before, FileType after)>;

  virtual ~Medium() = default;

  /// Whether other processes can see and change it.
  virtual bool real() const = 0;

  virtual FileType type(const std::string& path) const = 0;
  virtual Result<std::string> read(const std::string& path) const = 0;
  /// Sorted.
  virtual Result<std::vector<std::string>> list(const std::string& directory) const = 0;
  /// The path, if it is there, and all beneath it, sorted. No link beneath it is followed.
  virtual std::vector<std::string> tree(const std::string& path) const = 0;
  /// None unless the path is itself a link.
  virtual std::optional<std::string> link_target(const std::string& path) const = 0;
  /// The length of a regular file.
  virtual std::int64_t size(const std::string& path) const = 0;
  /// The permission bits of something that exists.
  virtual int mode(const std::string& path) const = 0;

  /// In a directory that exists, and in place of anything but a directory.
  virtual Result<> store(const std::string& path, FileType type, std::string content) = 0;
  virtual Result<> link(const std::string& path, const std::string& target) = 0;
  virtual Result<> set_mode(const std::string& path, int mode) = 0;
  virtual Result<> rename(const std::string& from, const std::string& to) = 0;
  virtual Result<> remove(const std::string& path) = 0;

  /// Tells the observer now of what other processes have changed.
  virtual void catch_up() = 0;
  void set_observer(Observer observer) { observer_ = std::move(observer); }

  /// The mode of what `store` has made.
  static int default_mode(FileType type) { return type == FileType::Regular ? 0644 : 0755; }

 protected:
  void tell(const std::string& path, FileType before, FileType after) const {
    if (observer_) observer_(path, before, after);
  }

 private:
  Observer observer_;
};

std::unique_ptr<Medium> make_memory_medium();

}  // namespace fauxlet::fakes::host
