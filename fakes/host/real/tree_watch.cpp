#include "fakes/host/real/tree_watch.hpp"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <chrono>
#include <utility>
#include <vector>

namespace fauxlet::fakes::host {

TreeWatch::TreeWatch(const ConfinedRoot& root, std::shared_ptr<Notifier> notifier, Hooks hooks)
    : root_(root), notifier_(std::move(notifier)), hooks_(std::move(hooks)) {
  known_["/"].type = FileType::Directory;
  enter("/");
}

TreeWatch::~TreeWatch() {
  for (const auto& [path, known] : known_) notifier_->unwatch(known.watch);
}

void TreeWatch::on_event(const std::string& directory, std::uint32_t mask, const std::string& name) {
  if ((mask & IN_Q_OVERFLOW) != 0) {
    compare(directory);
    return;
  }
  const std::string path = join_path(directory, name);
  if ((mask & (IN_DELETE | IN_MOVE)) != 0) drop(path);
  if ((mask & (IN_DELETE | IN_MOVED_FROM)) == 0) add(path);
}

void TreeWatch::add(const std::string& path) {
  if (const auto known = known_.find(path); known != known_.end()) {
    if (known->second.type == FileType::Regular) hooks_.changed(path, FileType::Regular, FileType::Regular);
    return;
  }
  const FileType type = hooks_.type(path);
  if (type == FileType::Missing) return;
  known_[path] = {type, type == FileType::Socket ? modified(path) : 0};
  hooks_.changed(path, FileType::Missing, type);
  if (type == FileType::Directory && path != "/sys") enter(path);
}

void TreeWatch::enter(const std::string& directory) {
  std::vector<DirectoryEntry> entries;
  if (const auto opened = root_.open_plain_directory(directory); opened && known_.contains(directory)) {
    // The watch comes before the listing, so that nothing falls between them.
    const Result<int> watch = notifier_->watch(
        *opened, [this, directory](std::uint32_t mask, const std::string& name) { on_event(directory, mask, name); });
    if (watch) {
      const int earlier = std::exchange(known_.at(directory).watch, *watch);
      if (earlier != *watch) notifier_->unwatch(earlier);
    } else {
      hooks_.cannot_watch(directory, watch.error());
    }
    entries = entries_of(*opened);
  }
  for (const DirectoryEntry& entry : entries) add(join_path(directory, entry.name));
}

void TreeWatch::drop(const std::string& path) {
  if (!known_.contains(path)) return;
  // '0' follows '/'.
  const auto first = known_.lower_bound(path + '/');
  const auto last = known_.lower_bound(path + '0');
  std::vector<std::pair<std::string, Known>> gone(std::make_reverse_iterator(last), std::make_reverse_iterator(first));
  known_.erase(first, last);
  gone.emplace_back(path, known_.extract(path).mapped());
  for (const auto& [each, known] : gone) {
    notifier_->unwatch(known.watch);
    hooks_.changed(each, known.type, FileType::Missing);
  }
}

void TreeWatch::compare(const std::string& directory) {
  const std::string prefix = directory == "/" ? directory : directory + '/';
  std::vector<std::string> stale;
  for (auto entry = known_.upper_bound(prefix); entry != known_.end() && entry->first.starts_with(prefix); ++entry) {
    const auto& [path, known] = *entry;
    if (path.find('/', prefix.size()) != std::string::npos) continue;
    if (hooks_.type(path) != known.type || (known.type == FileType::Socket && modified(path) != known.modified)) {
      stale.push_back(path);
    }
  }
  for (const std::string& path : stale) drop(path);
  // A directory may be another by now, which needs a watch of its own.
  enter(directory);
}

std::int64_t TreeWatch::modified(const std::string& path) const {
  const auto found = root_.open(path, O_PATH);
  struct stat status{};
  if (!found || ::fstat(found->get(), &status) != 0) return 0;
  return (std::chrono::seconds(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec)).count();
}

}  // namespace fauxlet::fakes::host
