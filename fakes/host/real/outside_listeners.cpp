#include "fakes/host/real/outside_listeners.hpp"

#include <fcntl.h>

#include <utility>

#include "src/wire/grpc/remote_plugin.hpp"

namespace fauxlet::fakes::host {

namespace {

constexpr Duration kFirstDialPause = 2ms;
constexpr Duration kLastDialPause = 5s;
/// As gRPC waits before it connects again.
constexpr Duration kReconnectPause = 1s;
/// That of the kubelet's slowest call. Callers with less patience keep their own time.
constexpr Duration kProxyDeadline = 2min;

}  // namespace

OutsideListeners::OutsideListeners(Platform& platform, Sockets& sockets, const ConfinedRoot& root)
    : platform_(platform), outside_(*platform.outside()), sockets_(sockets), root_(root) {}

OutsideListeners::~OutsideListeners() = default;

std::optional<Listener> OutsideListeners::dial(const std::string& path) {
  if (const auto retry = retries_.find(path); retry != retries_.end() && retry->second.resting) return std::nullopt;
  // Through the descriptor, so that no link put in its place leads to a socket of this machine.
  const auto file = root_.open(path, O_PATH);
  if (!file) return std::nullopt;

  const std::uint64_t id = ++last_id_;
  Connection connection;
  wire::RemoteOptions options{kProxyDeadline, [this, id, path, open = connection.open.token()] {
                                if (open.active()) on_lost(id, path);
                              }};
  auto remote = wire::dial_plugin(outside_.reactor(), platform_.executor(), proc_path(*file), std::move(options));
  if (!remote) return std::nullopt;
  retries_.erase(path);
  connection.remote = std::move(*remote);
  connection.peer = std::make_shared<Peer>(platform_.executor(), connection.open.token(), &outside_);
  Listener listener{connection.peer, connection.remote->services()};
  connections_.emplace(id, std::move(connection));
  return listener;
}

void OutsideListeners::pursue(const std::string& path) {
  if (!retries_.contains(path)) try_again(path, kFirstDialPause);
}

void OutsideListeners::try_again(const std::string& path, Duration pause) {
  retries_[path].timer = outside_.reactor().after(pause, [this, path, pause] {
    const Retry fired = std::move(retries_.extract(path).mapped());
    if (!sockets_.awaited(path) || sockets_.connect(path)) return;
    if (!fired.resting && pause < kLastDialPause) try_again(path, pause * 2);
  });
}

void OutsideListeners::on_lost(std::uint64_t id, const std::string& path) {
  const auto lost = connections_.extract(id);
  // The server may live on. Without a pause, one that closes each connection would be dialled without end.
  if (sockets_.held_by(path, *lost.mapped().peer)) {
    try_again(path, kReconnectPause);
    retries_.at(path).resting = true;
  }
  lost.mapped().peer->close();
}

void OutsideListeners::hang_up() {
  retries_.clear();
  for (const auto& [id, connection] : std::exchange(connections_, {})) connection.peer->close();
}

}  // namespace fauxlet::fakes::host
