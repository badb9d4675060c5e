#include "fakes/host/permissions.hpp"

#include <sys/stat.h>

#include "fakes/host/disk.hpp"

namespace fauxlet::fakes::host {
namespace {

/// Anybody may add to these, and only an entry's owner may remove it.
bool is_shared_folder(const std::string& path) { return path == "/tmp" || path == "/var/tmp" || path == "/dev/shm"; }

}  // namespace

Permissions::Owner Permissions::owner_of(std::string path) const {
  for (; path != "/"; path = parent_path(path)) {
    if (const auto found = owners_.find(path); found != owners_.end()) return found->second;
  }
  return {};
}

void Permissions::give(const std::string& path, std::optional<std::int64_t> user, std::optional<std::int64_t> group) {
  // The removal of an earlier file of this name must not be heard of afterwards.
  disk_.catch_up();
  const Owner before = owner_of(path);
  // What is in a directory already keeps its owner.
  for (const std::string& name : disk_.list(path).value_or({})) owners_.try_emplace(join_path(path, name), before);
  owners_[path] = {user.value_or(before.user), group.value_or(before.group)};
}

bool Permissions::may_write(const Credentials& process, const std::string& path) const {
  if (is_shared_folder(path)) return true;
  const Owner owner = owner_of(path);
  const int group_or_others = process.groups.contains(owner.group) ? S_IWGRP : S_IWOTH;
  return (disk_.mode(path) & (owner.user == process.user ? S_IWUSR : group_or_others)) != 0;
}

bool Permissions::admit(const Credentials& process, Change change, const std::string& path) {
  if (process.user == 0) return true;
  const FileType type = disk_.type(path);
  const std::string folder = parent_path(path);
  if (type == FileType::Missing) {
    if ((change != Change::Create && change != Change::Write) || disk_.type(folder) != FileType::Directory) return true;
    if (!may_write(process, folder)) return false;
    if (owner_of(folder).user != process.user) give(path, process.user, std::nullopt);
    return true;
  }
  const bool owns = owner_of(path).user == process.user;
  if (change == Change::SetMode) return owns;
  if (change == Change::Remove) return is_shared_folder(folder) ? owns : may_write(process, folder);
  return change == Change::Create || type != FileType::Regular || may_write(process, path);
}

}  // namespace fauxlet::fakes::host
