#include "fakes/host/mount_table.hpp"

#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::host {

void MountTable::add(const Entry& entry) {
  entries_.emplace(entry.target, entry);
  tell(entry, true);
}

bool MountTable::remove(const std::string& target) {
  if (at(target) == nullptr) return false;
  const auto gone = entries_.extract(std::prev(entries_.upper_bound(target)));
  tell(gone.mapped(), false);
  return true;
}

Subscription MountTable::observe(Observer observer) {
  auto subscription = Subscription::open();
  observers_.emplace_back(subscription.token(), std::move(observer));
  return subscription;
}

void MountTable::tell(const Entry& entry, bool mounted) {
  std::erase_if(observers_, [](const auto& each) { return !each.first.active(); });
  for (const auto& [token, observer] : observers_) observer(entry, mounted);
}

const MountTable::Entry* MountTable::at(std::string_view target) const {
  const auto after = entries_.upper_bound(target);
  return after != entries_.begin() && std::prev(after)->first == target ? &std::prev(after)->second : nullptr;
}

std::string MountTable::resolve(std::string path) const {
  if (entries_.empty()) return path;
  for (std::size_t end = path.size(); end > 0; end = path.rfind('/', end - 1)) {
    if (const Entry* entry = at(std::string_view(path).substr(0, end)))
      return clean_path(entry->source + path.substr(end));
  }
  return path;
}

std::vector<MountTable::Entry> MountTable::within(const std::string& path) const {
  std::vector<Entry> found;
  for (auto each = entries_.lower_bound(path); each != entries_.end() && each->first.starts_with(path); ++each) {
    if (is_within(each->first, path)) found.push_back(each->second);
  }
  return found;
}

}  // namespace fauxlet::fakes::host
