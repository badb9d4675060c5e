#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/host/disk.hpp"
#include "fakes/host/peer.hpp"
#include "fakes/host/watcher.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::fakes::host {

/// A plugin's end of an NRI connection. Closing the peer ends it from either side.
struct NriConnection {
  plugin::NriIdentity identity;
  plugin::NriPlugin* plugin = nullptr;
  std::shared_ptr<Peer> peer;
  /// Why the runtime closed it.
  Promise<Error> ended;
};

struct Listener {
  std::shared_ptr<Peer> peer;
  plugin::Services services;
  /// Only the runtime's socket has this.
  std::function<void(NriConnection)> accept_nri;
};

/// The Unix sockets of one machine. A listener can be reached while it lives and its file is there.
class Sockets {
 public:
  explicit Sockets(Disk& disk);
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  ~Sockets() = default;

  Result<> listen(std::string_view path, Listener listener);
  /// The error reads "dial unix PATH: connect: ...".
  Result<Listener> connect(std::string_view path) const;
  /// Removes the file if it is still this peer's.
  void unlink(std::string_view path, const Peer& owner);

  Subscription watch_files(Executor& executor, std::string_view directory, Watcher<std::string, bool>::Handler handler);
  Subscription watch_listener(Executor& executor, std::string_view path, Watcher<bool>::Handler handler);

 private:
  void on_file(const std::string& path, FileType before, FileType after);
  void tell_of_file(const std::string& path, bool present);
  void tell_of_listener(const std::string& path, bool listening);
  bool held_by(const std::string& path, const Peer& peer) const;

  Disk& disk_;
  std::map<std::string, Listener, std::less<>> listeners_;
  std::vector<std::pair<std::string, Watcher<std::string, bool>>> file_watchers_;
  std::vector<std::pair<std::string, Watcher<bool>>> listener_watchers_;
};

}  // namespace fauxlet::fakes::host
