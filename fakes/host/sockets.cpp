#include "fakes/host/sockets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace fauxlet::fakes::host {

Sockets::Sockets(Disk& disk) : disk_(disk) {
  disk_.observe([this](const std::string& path, FileType before, FileType after) { on_file(path, before, after); });
}

Result<> Sockets::listen(std::string_view path, Listener listener) {
  const std::string key = Disk::canonical(path);
  const auto real = real_.lock();
  const bool for_real = real && listener.of_node && real->is_shared(key);
  if (auto made = for_real ? real->serve(key, listener) : disk_.make_special(key, FileType::Socket); !made) return made;
  add(key, std::move(listener));
  return {};
}

void Sockets::add(const std::string& path, Listener listener) {
  listener.peer->on_close([this, path, peer = listener.peer.get()] {
    if (held_by(path, *peer)) tell_of_listener(path, false);
  });
  listeners_.insert_or_assign(path, std::move(listener));
  tell_of_listener(path, true);
}

Result<> Sockets::serve_for_real(const std::string& path) {
  const auto real = real_.lock();
  for (const auto& [socket, listener] : std::map(listeners_)) {
    if (!real || !listener.of_node || !listener.peer->alive() || !is_within(socket, path) || real->serves(socket))
      continue;
    if (auto listening = listen(socket, listener); !listening) return listening;
  }
  return {};
}

std::shared_ptr<void> Sockets::hold_real_connections() {
  return {nullptr, [self = weak_from_this()](void* /*nothing*/) {
            const auto sockets = self.lock();
            if (const auto real = sockets ? sockets->real_.lock() : nullptr) real->hang_up();
          }};
}

Result<Listener> Sockets::connect(std::string_view path) {
  const std::string key = Disk::canonical(path);
  const auto real = real_.lock();
  if (real) disk_.catch_up();
  const auto found = listeners_.find(key);
  if (found != listeners_.end() && found->second.peer->alive()) return found->second;
  if (auto outside = real && !real->serves(key) ? real->dial(key) : std::nullopt) {
    add(key, *outside);
    return *outside;
  }
  const bool missing = disk_.type(path) == FileType::Missing;
  return Error{
      fmt::format("dial unix {}: connect: {}", path, missing ? "no such file or directory" : "connection refused")};
}

bool Sockets::held_by(const std::string& path, const Peer& peer) const {
  const auto found = listeners_.find(path);
  return found != listeners_.end() && found->second.peer.get() == &peer;
}

bool Sockets::awaited(const std::string& path) const {
  return std::ranges::any_of(listener_watchers_,
                             [&](const auto& entry) { return entry.first == path && entry.second.active(); });
}

void Sockets::unlink(std::string_view path, const Peer& owner) {
  if (held_by(Disk::canonical(path), owner)) std::ignore = disk_.remove(path);
}

Subscription Sockets::watch_files(Executor& executor, std::string_view directory,
                                  Watcher<std::string, bool>::Handler handler) {
  auto subscription = Subscription::open();
  const Watcher<std::string, bool> watcher(executor, subscription, std::move(handler));
  disk_.catch_up();
  for (const std::string& path : disk_.find(directory, FileType::Socket)) watcher.tell(path, true);
  std::erase_if(file_watchers_, [](const auto& entry) { return !entry.second.active(); });
  file_watchers_.emplace_back(Disk::canonical(directory), watcher);
  return subscription;
}

Subscription Sockets::watch_listener(Executor& executor, std::string_view path, Watcher<bool>::Handler handler) {
  auto subscription = Subscription::open();
  std::erase_if(listener_watchers_, [](const auto& entry) { return !entry.second.active(); });
  listener_watchers_.emplace_back(Disk::canonical(path), Watcher<bool>(executor, subscription, std::move(handler)));
  if (const auto real = real_.lock()) real->pursue(listener_watchers_.back().first);
  return subscription;
}

void Sockets::on_file(const std::string& path, FileType before, FileType after) {
  if (before != FileType::Socket && after != FileType::Socket) return;
  const auto real = real_.lock();
  if (before == FileType::Socket) {
    const auto gone = listeners_.extract(path);
    if (gone && gone.mapped().peer->alive()) tell_of_listener(path, false);
    tell_of_file(path, false);
    if (real) real->on_file(path, false);
  }
  if (after == FileType::Socket) {
    tell_of_file(path, true);
    if (real) real->on_file(path, true);
    if (real && awaited(path)) real->pursue(path);
  }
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
