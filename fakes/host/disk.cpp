#include "fakes/host/disk.hpp"

#include <fmt/format.h>

#include <utility>

#include "fakes/host/medium.hpp"

namespace fauxlet::fakes::host {

namespace {

Error path_error(std::string_view operation, std::string_view path, std::string_view reason) {
  return {fmt::format("{} {}: {}", operation, path, reason)};
}

template <class T>
Result<T> as_outcome_of(std::string_view operation, std::string_view path, Result<T> result) {
  if (result) return result;
  return path_error(operation, path, result.error().message);
}

std::string_view why_no_directory(FileType type) {
  return type == FileType::Missing ? "no such file or directory" : "not a directory";
}

Result<> copy_entry(const Medium& from, Medium& to, const std::string& path) {
  if (const std::optional<std::string> target = from.link_target(path)) return to.link(path, *target);
  const FileType type = from.type(path);
  Result<> copied = to.store(path, type, type == FileType::Regular ? from.read(path).value_or("") : "");
  return copied && from.mode(path) != Medium::default_mode(type) ? to.set_mode(path, from.mode(path)) : copied;
}

}  // namespace

Disk::Disk() { adopt(make_memory_medium()); }

Disk::~Disk() = default;

void Disk::adopt(std::unique_ptr<Medium> medium) {
  medium_ = std::move(medium);
  medium_->set_observer([this](const std::string& path, FileType before, FileType after) {
    if (after == FileType::Missing) permissions_.forget(path);
    for (const Observer& observer : observers_) observer(path, before, after);
    for (const Watch& watch : watches_) {
      if (watch.token.active() && path.starts_with(watch.prefix)) watch.handler();
    }
  });
}

Subscription Disk::watch(std::string_view directory, Callback handler) {
  std::erase_if(watches_, [](const Watch& watch) { return !watch.token.active(); });
  auto subscription = Subscription::open();
  watches_.push_back({subscription.token(), locate(directory) + "/", std::move(handler)});
  return subscription;
}

std::int64_t Disk::bytes_beneath(std::string_view directory) const {
  std::int64_t sum = 0;
  for (const std::string& path : medium_->tree(locate(directory))) {
    if (medium_->type(path) == FileType::Regular && !medium_->link_target(path)) sum += medium_->size(path);
  }
  return sum;
}

Result<> Disk::move_to(std::unique_ptr<Medium> medium) {
  for (const std::string& path : medium_->tree("/")) {
    const Result<> copied = copy_entry(*medium_, *medium, path);
    if (!copied) return as_outcome_of("copy", path, copied);
  }
  adopt(std::move(medium));
  return {};
}

bool Disk::real() const { return medium_->real(); }

void Disk::catch_up() const { medium_->catch_up(); }

std::string Disk::canonical(std::string_view path) {
  std::string clean = clean_path(path);
  if (is_within(clean, "/var/run")) clean.erase(0, std::string_view("/var").size());
  return clean;
}

std::string Disk::locate(std::string_view path) const {
  std::string located = mounts_.resolve(canonical(path));
  if (fill_sys_ && is_within(located, "/sys")) std::exchange(fill_sys_, nullptr)();
  return located;
}

FileType Disk::type(std::string_view path) const { return medium_->type(locate(path)); }

Result<std::string> Disk::read(std::string_view path) const {
  const std::string located = locate(path);
  const FileType found = medium_->type(located);
  if (found == FileType::Missing) return path_error("open", path, "no such file or directory");
  if (found == FileType::Directory) return path_error("read", path, "is a directory");
  if (found == FileType::Socket) return path_error("open", path, "no such device or address");
  return as_outcome_of("read", path, medium_->read(located));
}

Result<std::vector<std::string>> Disk::list(std::string_view directory) const {
  const std::string located = locate(directory);
  if (const FileType found = medium_->type(located); found != FileType::Directory) {
    return path_error("open", directory, why_no_directory(found));
  }
  return as_outcome_of("open", directory, medium_->list(located));
}

std::vector<std::string> Disk::find(std::string_view directory, FileType type) const {
  std::vector<std::string> paths = medium_->tree(locate(directory));
  std::erase_if(paths, [&](const std::string& path) { return medium_->type(path) != type; });
  return paths;
}

Result<> Disk::create(std::string_view operation, std::string_view path, FileType type, std::string content) {
  const std::string located = locate(path);
  if (medium_->type(located) == FileType::Directory) return path_error(operation, path, "is a directory");
  if (const FileType parent = medium_->type(parent_path(located)); parent != FileType::Directory) {
    return path_error(operation, path, why_no_directory(parent));
  }
  return as_outcome_of(operation, path, medium_->store(located, type, std::move(content)));
}

Result<> Disk::write(std::string_view path, std::string content) {
  return create("open", path, FileType::Regular, std::move(content));
}

Result<> Disk::put(std::string_view path, std::string content) {
  if (auto made = make_directories(parent_path(clean_path(path))); !made) return made;
  return write(path, std::move(content));
}

Result<> Disk::put_text(std::string_view path, const std::string& text) {
  const Result<> written = put(path, text);
  return written && text.starts_with("#!") ? set_mode(path, 0755) : written;
}

Result<> Disk::make_special(std::string_view path, FileType type) { return create("mknod", path, type, ""); }

Result<> Disk::make_link(std::string_view path, const std::string& target) {
  const std::string located = locate(path);
  if (medium_->type(located) != FileType::Missing) return path_error("symlink", path, "file exists");
  if (auto made = make_directories(parent_path(located)); !made) return made;
  return as_outcome_of("symlink", path, medium_->link(located, target));
}

std::optional<std::string> Disk::link_target(std::string_view path) const { return medium_->link_target(locate(path)); }

int Disk::mode(std::string_view path) const { return medium_->mode(locate(path)); }

Result<> Disk::set_mode(std::string_view path, int mode) {
  const std::string located = locate(path);
  if (medium_->type(located) == FileType::Missing) return path_error("chmod", path, "no such file or directory");
  return as_outcome_of("chmod", path, medium_->set_mode(located, mode));
}

Result<> Disk::make_directories(std::string_view path) {
  std::vector<std::string> missing;
  std::string existing = locate(path);
  for (; existing != "/" && medium_->type(existing) == FileType::Missing; existing = parent_path(existing)) {
    missing.push_back(existing);
  }
  if (medium_->type(existing) != FileType::Directory) return path_error("mkdir", path, "not a directory");
  for (; !missing.empty(); missing.pop_back()) {
    const Result<> made = medium_->store(missing.back(), FileType::Directory, "");
    if (!made) return as_outcome_of("mkdir", path, made);
  }
  return {};
}

Result<> Disk::rename(std::string_view from, std::string_view to) {
  const auto failure = [&](std::string_view reason) {
    return path_error("rename", fmt::format("{} {}", from, to), reason);
  };
  const std::string source = locate(from);
  const std::string target = locate(to);
  const FileType moved = medium_->type(source);
  const FileType replaced = medium_->type(target);
  if (moved == FileType::Missing) return failure("no such file or directory");
  if (source == target) return {};
  if (const FileType parent = medium_->type(parent_path(target)); parent != FileType::Directory) {
    return failure(why_no_directory(parent));
  }
  if (is_within(target, source)) return failure("invalid argument");
  if (replaced == FileType::Directory) return failure("file exists");
  if (moved == FileType::Directory && replaced != FileType::Missing) return failure("not a directory");

  const Result<> renamed = medium_->rename(source, target);
  if (!renamed) return failure(renamed.error().message);
  return {};
}

Result<> Disk::remove(std::string_view path) {
  if (!mounts_.within(canonical(path)).empty()) return path_error("remove", path, "device or resource busy");
  return as_outcome_of("remove", path, medium_->remove(locate(path)));
}

}  // namespace fauxlet::fakes::host
