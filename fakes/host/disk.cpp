#include "fakes/host/disk.hpp"

#include <fmt/format.h>

#include <utility>

namespace fauxlet::fakes::host {

namespace {

Error path_error(std::string_view operation, std::string_view path, std::string_view reason) {
  return {fmt::format("{} {}: {}", operation, path, reason)};
}

std::string_view why_no_directory(FileType type) {
  return type == FileType::Missing ? "no such file or directory" : "not a directory";
}

std::string prefix_beneath(const std::string& directory) { return directory == "/" ? directory : directory + "/"; }

}  // namespace

std::string Disk::canonical(std::string_view path) {
  std::string clean = clean_path(path);
  if (is_within(clean, "/var/run")) clean.erase(0, std::string_view("/var").size());
  return clean;
}

std::string Disk::locate(std::string_view path) const {
  std::string located = canonical(path);
  if (fill_sys_ && is_within(located, "/sys")) std::exchange(fill_sys_, nullptr)();
  return located;
}

FileType Disk::type_at(std::string_view located) const {
  if (located == "/") return FileType::Directory;
  const auto found = entries_.find(located);
  return found == entries_.end() ? FileType::Missing : found->second.type;
}

FileType Disk::type(std::string_view path) const { return type_at(locate(path)); }

Result<std::string> Disk::read(std::string_view path) const {
  const std::string located = locate(path);
  const FileType found = type_at(located);
  if (found == FileType::Missing) return path_error("open", path, "no such file or directory");
  if (found == FileType::Directory) return path_error("read", path, "is a directory");
  if (found == FileType::Socket) return path_error("open", path, "no such device or address");
  return entries_.at(located).content;
}

Result<std::vector<std::string>> Disk::list(std::string_view directory) const {
  const std::string located = locate(directory);
  if (const FileType found = type_at(located); found != FileType::Directory) {
    return path_error("open", directory, why_no_directory(found));
  }
  const std::string prefix = prefix_beneath(located);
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

std::vector<std::string> Disk::tree(const std::string& located) const {
  std::vector<std::string> paths;
  if (entries_.contains(located)) paths.push_back(located);
  const std::string prefix = prefix_beneath(located);
  for (auto entry = entries_.lower_bound(prefix); entry != entries_.end() && entry->first.starts_with(prefix);
       ++entry) {
    paths.push_back(entry->first);
  }
  return paths;
}

std::vector<std::string> Disk::find(std::string_view directory, FileType type) const {
  std::vector<std::string> paths = tree(locate(directory));
  std::erase_if(paths, [&](const std::string& path) { return type_at(path) != type; });
  return paths;
}

void Disk::store(const std::string& located, Entry entry) {
  const FileType before = type_at(located);
  const FileType after = entry.type;
  if (after == FileType::Missing) {
    entries_.erase(located);
  } else {
    entries_.insert_or_assign(located, std::move(entry));
  }
  for (const Observer& observer : observers_) observer(located, before, after);
}

Result<> Disk::create(std::string_view operation, std::string_view path, Entry entry) {
  const std::string located = locate(path);
  if (type_at(located) == FileType::Directory) return path_error(operation, path, "is a directory");
  if (const FileType parent = type_at(parent_path(located)); parent != FileType::Directory) {
    return path_error(operation, path, why_no_directory(parent));
  }
  store(located, std::move(entry));
  return {};
}

Result<> Disk::write(std::string_view path, std::string content) {
  return create("open", path, {FileType::Regular, std::move(content)});
}

Result<> Disk::put(std::string_view path, std::string content) {
  if (auto made = make_directories(parent_path(clean_path(path))); !made) return made;
  return write(path, std::move(content));
}

Result<> Disk::make_special(std::string_view path, FileType type) { return create("mknod", path, {type, ""}); }

Result<> Disk::make_directories(std::string_view path) {
  std::vector<std::string> missing;
  std::string existing = locate(path);
  for (; type_at(existing) == FileType::Missing; existing = parent_path(existing)) missing.push_back(existing);
  if (type_at(existing) != FileType::Directory) return path_error("mkdir", path, "not a directory");
  for (; !missing.empty(); missing.pop_back()) store(missing.back(), {FileType::Directory, ""});
  return {};
}

Result<> Disk::rename(std::string_view from, std::string_view to) {
  const auto failure = [&](std::string_view reason) {
    return path_error("rename", fmt::format("{} {}", from, to), reason);
  };
  const std::string source = locate(from);
  const std::string target = locate(to);
  if (type_at(source) == FileType::Missing) return failure("no such file or directory");
  if (source == target) return {};
  if (const FileType parent = type_at(parent_path(target)); parent != FileType::Directory) {
    return failure(why_no_directory(parent));
  }
  if (is_within(target, source)) return failure("invalid argument");
  if (type_at(target) == FileType::Directory) return failure("file exists");
  if (type_at(source) == FileType::Directory && type_at(target) != FileType::Missing) return failure("not a directory");

  for (const std::string& path : tree(source)) store(target + path.substr(source.size()), entries_.at(path));
  return remove(source);
}

Result<> Disk::remove(std::string_view path) {
  for (auto paths = tree(locate(path)); !paths.empty(); paths.pop_back()) store(paths.back(), {});
  return {};
}

}  // namespace fauxlet::fakes::host
