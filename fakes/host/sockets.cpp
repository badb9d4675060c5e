#include "fakes/host/sockets.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

namespace fauxlet::fakes::host {

Sockets::Sockets(Disk& disk) : disk_(disk) {
  disk_.observe([this](const std::string& path, FileType before, FileType after) { on_file(path, before, after); });
}

Result<> Sockets::listen(std::string_view path, Listener listener) {
  const std::string key = Disk::canonical(path);
  if (auto made = disk_.make_special(key, FileType::Socket); !made) return made;
  listener.peer->on_close([this, key, peer = listener.peer.get()] {
    if (held_by(key, *peer)) tell_of_listener(key, false);
  });
  listeners_.emplace(key, std::move(listener));
  tell_of_listener(key, true);
  return {};
}

Result<Listener> Sockets::connect(std::string_view path) const {
  const auto found = listeners_.find(Disk::canonical(path));
  if (found != listeners_.end() && found->second.peer->alive()) return found->second;
  const bool missing = disk_.type(path) == FileType::Missing;
  return Error{
      fmt::format("dial unix {}: connect: {}", path, missing ? "no such file or directory" : "connection refused")};
}

bool Sockets::held_by(const std::string& path, const Peer& peer) const {
  const auto found = listeners_.find(path);
  return found != listeners_.end() && found->second.peer.get() == &peer;
}

void Sockets::unlink(std::string_view path, const Peer& owner) {
  if (held_by(Disk::canonical(path), owner)) std::ignore = disk_.remove(path);
}

Subscription Sockets::watch_files(Executor& executor, std::string_view directory,
                                  Watcher<std::string, bool>::Handler handler) {
  auto subscription = Subscription::open();
  const Watcher<std::string, bool> watcher(executor, subscription, std::move(handler));
  for (const std::string& path : disk_.find(directory, FileType::Socket)) watcher.tell(path, true);
  std::erase_if(file_watchers_, [](const auto& entry) { return !entry.second.active(); });
  file_watchers_.emplace_back(Disk::canonical(directory), watcher);
  return subscription;
}

Subscription Sockets::watch_listener(Executor& executor, std::string_view path, Watcher<bool>::Handler handler) {
  auto subscription = Subscription::open();
  std::erase_if(listener_watchers_, [](const auto& entry) { return !entry.second.active(); });
  listener_watchers_.emplace_back(Disk::canonical(path), Watcher<bool>(executor, subscription, std::move(handler)));
  return subscription;
}

void Sockets::on_file(const std::string& path, FileType before, FileType after) {
  if (before == FileType::Socket) {
    const auto gone = listeners_.extract(path);
    if (gone && gone.mapped().peer->alive()) tell_of_listener(path, false);
    tell_of_file(path, false);
  }
  if (after == FileType::Socket) tell_of_file(path, true);
}

void Sockets::tell_of_file(const std::string& path, bool present) {
  for (const auto& [directory, watcher] : file_watchers_) {
    if (is_within(path, directory)) watcher.tell(path, present);
  }
}

void Sockets::tell_of_listener(const std::string& path, bool listening) {
  for (const auto& [watched, watcher] : listener_watchers_) {
    if (watched == path) watcher.tell(listening);
  }
}

}  // namespace fauxlet::fakes::host
