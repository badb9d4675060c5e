#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fakes/host/medium.hpp"
#include "fakes/host/real/confined_root.hpp"
#include "fakes/host/real/tree_watch.hpp"

namespace fauxlet::fakes::host {

/// A folder of this machine as a node's disk. Nothing that a program leaves in it leads an access out of it, or makes
/// one wait. Real device nodes take privileges, so a character device is an inert one, and a block device an empty
/// file whose type only this knows.
class FolderMedium final : public Medium {
 public:
  struct Hooks {
    std::function<void(const std::string& directory, const Error& why)> cannot_watch;
  };

  FolderMedium(ConfinedRoot root, std::shared_ptr<Notifier> notifier, Hooks hooks);

  const ConfinedRoot& root() const { return root_; }

  bool real() const override { return true; }
  FileType type(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  Result<std::vector<std::string>> list(const std::string& directory) const override;
  std::vector<std::string> tree(const std::string& path) const override;
  std::optional<std::string> link_target(const std::string& path) const override;
  std::int64_t size(const std::string& path) const override;
  int mode(const std::string& path) const override;

  Result<> store(const std::string& path, FileType type, std::string content) override;
  Result<> link(const std::string& path, const std::string& target) override;
  Result<> set_mode(const std::string& path, int mode) override;
  Result<> rename(const std::string& from, const std::string& to) override;
  Result<> remove(const std::string& path) override;
  void catch_up() override { watch_.catch_up(); }

 private:
  /// Gets the directory that holds an entry, and the entry's name.
  using Change = std::function<Result<>(int directory, const char* name)>;

  Result<> change(const std::string& path, const Change& make);
  Result<> write_file(const std::string& path, const std::string& content) const;
  void on_changed(const std::string& path, FileType before, FileType after);

  ConfinedRoot root_;
  std::map<std::string, FileType> devices_;
  TreeWatch watch_;
};

}  // namespace fauxlet::fakes::host
