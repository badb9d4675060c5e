#include "fakes/host/file_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {

namespace {

/// A process knows only its own name for a file.
template <class T>
Result<T> worded_for(Result<T> result, std::string_view actual, std::string_view seen) {
  if (result) return result;
  return Error{replace_all(result.error().message, actual, seen)};
}

/// The kubelet makes a pod's own volumes fit for its user.
bool is_guarded_mount(const Mount& mount) {
  return !mount.read_only && !is_within(mount.host_path, "/var/lib/kubelet/pods");
}

Error denial(std::string_view operation, std::string_view path) {
  return {fmt::format("{} {}: permission denied", operation, path)};
}

}  // namespace

FileView::FileView(Platform& platform, std::string node, Disk& disk, std::vector<Mount> mounts, Credentials credentials)
    : platform_(platform),
      node_(std::move(node)),
      disk_(disk),
      mounts_(std::move(mounts)),
      credentials_(std::move(credentials)) {
  for (Mount& mount : mounts_) {
    mount.container_path = Disk::canonical(mount.container_path);
    std::ignore = private_.make_directories(mount.container_path);
  }
}

FileView::Place FileView::place_of(std::string_view path) const {
  Place place{nullptr, Disk::canonical(path)};
  for (const Mount& mount : mounts_) {
    if (!is_within(place.path, mount.container_path)) continue;
    if (place.mount == nullptr || mount.container_path.size() >= place.mount->container_path.size())
      place.mount = &mount;
  }
  if (place.mount != nullptr) {
    place.path = Disk::canonical(place.mount->host_path + "/" + place.path.substr(place.mount->container_path.size()));
  }
  return place;
}

std::optional<std::string> FileView::host_path(std::string_view path) const {
  Place place = place_of(path);
  if (place.mount == nullptr) return std::nullopt;
  return std::move(place.path);
}

bool FileView::read_only(std::string_view path) const {
  const Place place = place_of(path);
  return place.mount != nullptr && place.mount->read_only;
}

bool FileView::is_guarded() const { return credentials_.user != 0 && std::ranges::any_of(mounts_, is_guarded_mount); }

bool FileView::admits(Permissions::Change change, std::string_view path) {
  if (credentials_.user == 0) return true;
  const Place place = place_of(path);
  return place.mount == nullptr || !is_guarded_mount(*place.mount) ||
         disk_.permissions().admit(credentials_, change, place.path);
}

void FileView::give(std::string_view path, std::optional<std::int64_t> user, std::optional<std::int64_t> group) {
  if (const Place place = place_of(path); place.mount != nullptr) disk_.permissions().give(place.path, user, group);
}

bool FileView::propagates_to_node(std::string_view path) const {
  const Place place = place_of(path);
  return place.mount != nullptr && place.mount->propagation == Propagation::BothWays;
}

Result<> FileView::check_writable(std::string_view operation, std::string_view path, const Place& place) {
  if (place.mount == nullptr) return {};
  const auto failure =
      place.mount->read_only ? "read-only file system" : platform_.faults().on_write(node_, place.path);
  if (!failure) return {};
  return Error{fmt::format("{} {}: {}", operation, path, *failure)};
}

FileType FileView::type(std::string_view path) const {
  const Place place = place_of(path);
  return disk_of(place).type(place.path);
}

Result<std::string> FileView::read(std::string_view path) const {
  const Place place = place_of(path);
  return worded_for(disk_of(place).read(place.path), place.path, path);
}

Result<std::vector<std::string>> FileView::list(std::string_view directory) const {
  const Place place = place_of(directory);
  return worded_for(disk_of(place).list(place.path), place.path, directory);
}

Result<> FileView::write(std::string_view path, std::string content) {
  const Place place = place_of(path);
  if (!admits(Permissions::Change::Write, path)) return denial("open", path);
  if (auto writable = check_writable("open", path, place); !writable) return writable;
  return worded_for(disk_of(place).write(place.path, std::move(content)), place.path, path);
}

Result<> FileView::make_directories(std::string_view path) {
  const Place place = place_of(path);
  if (disk_of(place).type(place.path) == FileType::Directory) return {};
  if (read_only(path)) return Error{fmt::format("mkdir {}: read-only file system", path)};
  for (std::string missing = clean_path(path); credentials_.user != 0 && type(missing) == FileType::Missing;
       missing = parent_path(missing)) {
    if (!admits(Permissions::Change::Create, missing)) return denial("mkdir", missing);
  }
  return worded_for(disk_of(place).make_directories(place.path), place.path, path);
}

Result<> FileView::rename(std::string_view from, std::string_view to) {
  const Place source = place_of(from);
  const Place target = place_of(to);
  if (source.mount != target.mount) return Error{fmt::format("rename {} {}: invalid cross-device link", from, to)};
  if (!admits(Permissions::Change::Remove, from) || !admits(Permissions::Change::Remove, to) ||
      !admits(Permissions::Change::Create, to))
    return denial("rename", fmt::format("{} {}", from, to));
  if (auto writable = check_writable("rename", fmt::format("{} {}", from, to), target); !writable) return writable;
  return worded_for(disk_of(target).rename(source.path, target.path), source.path + " " + target.path,
                    fmt::format("{} {}", from, to));
}

Result<> FileView::remove(std::string_view path) {
  const Place place = place_of(path);
  if (disk_of(place).type(place.path) == FileType::Missing) return {};
  if (!admits(Permissions::Change::Remove, path)) return denial("remove", path);
  if (auto writable = check_writable("remove", path, place); !writable) return writable;
  return disk_of(place).remove(place.path);
}

}  // namespace fauxlet::fakes::host
