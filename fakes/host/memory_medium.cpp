#include <map>
#include <utility>

#include "fakes/host/medium.hpp"

namespace fauxlet::fakes::host {

namespace {

class MemoryMedium final : public Medium {
 public:
  bool real() const override { return false; }

  FileType type(const std::string& path) const override {
    if (path == "/") return FileType::Directory;
    const auto found = entries_.find(path);
    return found == entries_.end() ? FileType::Missing : found->second.type;
  }

  Result<std::string> read(const std::string& path) const override { return entries_.at(path).content; }

  Result<std::vector<std::string>> list(const std::string& directory) const override {
    const std::string prefix = prefix_beneath(directory);
    std::vector<std::string> names;
    auto entry = entries_.lower_bound(prefix);
    while (entry != entries_.end() && entry->first.starts_with(prefix)) {
      const auto slash = entry->first.find('/', prefix.size());
      if (slash == std::string::npos) {
        names.push_back((entry++)->first.substr(prefix.size()));
      } else {
        // '0' follows '/', so this skips all that lies beneath the child.
        entry = entries_.lower_bound(entry->first.substr(0, slash) + '0');
      }
    }
    return names;
  }

  std::vector<std::string> tree(const std::string& path) const override {
    std::vector<std::string> paths;
    if (entries_.contains(path)) paths.push_back(path);
    const std::string prefix = prefix_beneath(path);
    for (auto entry = entries_.lower_bound(prefix); entry != entries_.end() && entry->first.starts_with(prefix);
         ++entry) {
      paths.push_back(entry->first);
    }
    return paths;
  }

  Result<> store(const std::string& path, FileType type, std::string content) override {
    set(path, {type, std::move(content)});
    return {};
  }

  Result<> link(const std::string& path, const std::string& target) override {
    copy(target.starts_with('/') ? target : clean_path(parent_path(path) + "/" + target), path);
    return {};
  }

  Result<> set_mode(const std::string& /*path*/, int /*mode*/) override { return {}; }

  Result<> rename(const std::string& from, const std::string& to) override {
    copy(from, to);
    return remove(from);
  }

  Result<> remove(const std::string& path) override {
    for (auto paths = tree(path); !paths.empty(); paths.pop_back()) set(paths.back(), {});
    return {};
  }

  void catch_up() override {}

 private:
  struct Entry {
    FileType type = FileType::Missing;
    std::string content;
  };

  static std::string prefix_beneath(const std::string& directory) {
    return directory == "/" ? directory : directory + "/";
  }

  void copy(const std::string& from, const std::string& to) {
    for (const std::string& path : tree(from)) set(to + path.substr(from.size()), entries_.at(path));
  }

  void set(const std::string& path, Entry entry) {
    const FileType before = type(path);
    const FileType after = entry.type;
    if (after == FileType::Missing) {
      entries_.erase(path);
    } else {
      entries_.insert_or_assign(path, std::move(entry));
    }
    tell(path, before, after);
  }

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace

std::unique_ptr<Medium> make_memory_medium() { return std::make_unique<MemoryMedium>(); }

}  // namespace fauxlet::fakes::host
