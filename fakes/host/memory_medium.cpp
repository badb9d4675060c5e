#include <map>
#include <tuple>
#include <utility>

#include "fakes/host/medium.hpp"

namespace fauxlet::fakes::host {

namespace {

class MemoryMedium final : public Medium {
 public:
  bool real() const override { return false; }

  FileType type(const std::string& path) const override {
    if (path == "/") return FileType::Directory;
    if (links_.empty()) return type_at(path);
    return type_at(follow(path));
  }

  Result<std::string> read(const std::string& path) const override { return entries_.at(follow(path)).content; }

  Result<std::vector<std::string>> list(const std::string& directory) const override {
    const std::string prefix = prefix_beneath(follow(directory));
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
    const std::string top = follow(path);
    std::vector<std::string> paths = entries_within(top);
    if (top == path) return paths;
    for (std::string& each : paths) each = clean_path(path + "/" + each.substr(top.size()));
    return paths;
  }

  std::optional<std::string> link_target(const std::string& path) const override {
    const auto link = links_.find(follow_parent(path));
    return link == links_.end() ? std::nullopt : std::optional(link->second);
  }

  std::int64_t size(const std::string& path) const override { return std::ssize(entries_.at(follow(path)).content); }

  int mode(const std::string& path) const override {
    const auto found = entries_.find(follow(path));
    if (found != entries_.end() && found->second.mode) return *found->second.mode;
    return default_mode(type(path));
  }

  Result<> store(const std::string& path, FileType type, std::string content) override {
    const std::string place = follow(path);
    if (links_.contains(place) || (place != path && type_at(parent_path(place)) != FileType::Directory))
      return Error{"no such file or directory"};
    set(place, type, std::move(content));
    return {};
  }

  Result<> link(const std::string& path, const std::string& target) override {
    const std::string place = follow_parent(path);
    if (entries_.contains(place)) return Error{"file exists"};
    entries_[place] = {};
    links_[place] = target;
    tell(place, FileType::Missing, type(place));
    return {};
  }

  Result<> set_mode(const std::string& path, int mode) override {
    if (const auto found = entries_.find(follow(path)); found != entries_.end()) found->second.mode = mode;
    return {};
  }

  Result<> rename(const std::string& from, const std::string& to) override {
    const std::string source = follow_parent(from);
    const std::string target = follow_parent(to);
    // As in a real folder, observers can tell a file that is replaced from one that is overwritten.
    if (type(target) == FileType::Regular && target != source) std::ignore = remove(target);
    for (const std::string& path : entries_within(source)) {
      const std::string moved = target + path.substr(source.size());
      const FileType before = type(moved);
      links_.erase(moved);
      entries_[moved] = entries_.at(path);
      if (const auto link = links_.find(path); link != links_.end()) links_[moved] = link->second;
      tell(moved, before, type(moved));
    }
    return remove(source);
  }

  Result<> remove(const std::string& path) override {
    for (auto paths = entries_within(follow_parent(path)); !paths.empty(); paths.pop_back()) {
      const FileType before = type(paths.back());
      entries_.erase(paths.back());
      links_.erase(paths.back());
      tell(paths.back(), before, FileType::Missing);
    }
    return {};
  }

  void catch_up() override {}

 private:
  struct Entry {
    /// A link has none of its own.
    FileType type = FileType::Missing;
    std::string content;
    std::optional<int> mode;
  };

  static std::string prefix_beneath(const std::string& directory) {
    return directory == "/" ? directory : directory + "/";
  }

  FileType type_at(const std::string& place) const {
    if (place == "/") return FileType::Directory;
    const auto found = entries_.find(place);
    return found == entries_.end() ? FileType::Missing : found->second.type;
  }

  /// Where the path leads through every link in it. In a loop of links, the result still has one.
  std::string follow(std::string path) const {
    constexpr int kMostLinks = 40;
    int followed = 0;
    for (std::size_t end = 0; !links_.empty() && end < path.size() && followed < kMostLinks;) {
      end = std::min(path.find('/', end + 1), path.size());
      const auto link = links_.find(std::string_view(path).substr(0, end));
      if (link == links_.end()) continue;
      const std::string start = link->second.starts_with('/') ? "" : parent_path(link->first) + "/";
      path = clean_path(start + link->second + path.substr(end));
      end = 0;
      ++followed;
    }
    return path;
  }

  std::string follow_parent(const std::string& path) const {
    return links_.empty() || path == "/" ? path : join_path(follow(parent_path(path)), base_name(path));
  }

  std::vector<std::string> entries_within(const std::string& place) const {
    std::vector<std::string> paths;
    if (entries_.contains(place)) paths.push_back(place);
    const std::string prefix = prefix_beneath(place);
    for (auto entry = entries_.lower_bound(prefix); entry != entries_.end() && entry->first.starts_with(prefix);
         ++entry) {
      paths.push_back(entry->first);
    }
    return paths;
  }

  void set(const std::string& place, FileType type, std::string content) {
    Entry& entry = entries_[place];
    const FileType before = std::exchange(entry.type, type);
    entry.content = std::move(content);
    tell(place, before, type);
  }

  std::map<std::string, Entry, std::less<>> entries_;
  /// From the path of each entry that is a link to its target.
  std::map<std::string, std::string, std::less<>> links_;
};

}  // namespace

std::unique_ptr<Medium> make_memory_medium() { return std::make_unique<MemoryMedium>(); }

}  // namespace fauxlet::fakes::host
