#include "fakes/host/mount_table.hpp"

#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::host {

void MountTable::add(Entry entry) {
  std::string target = entry.target;
  entries_.emplace(std::move(target), std::move(entry));
}

bool MountTable::remove(const std::string& target) {
  if (at(target) == nullptr) return false;
  entries_.erase(std::prev(entries_.upper_bound(target)));
  return true;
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
