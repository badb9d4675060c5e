#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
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
  /// Only the runtime's socket has these. The second takes what a plugin sends unasked, and gives back what failed.
  std::function<void(NriConnection)> accept_nri;
  std::function<plugin::ContainerUpdates(plugin::ContainerUpdates)> update_containers;
  /// It is the kubelet's or the runtime's, and outside programs can reach it too.
  bool of_node = false;
};

/// The real sockets of a machine whose disk is a real folder. Paths are canonical.
class RealSockets {
 public:
  virtual ~RealSockets() = default;

  /// Whether an outside program may see the path.
  virtual bool is_shared(const std::string& path) const = 0;
  /// Makes the listener's file, with a real server behind it.
  virtual Result<> serve(const std::string& path, const Listener& listener) = 0;
  virtual bool serves(const std::string& path) const = 0;
  /// The outside program that listens there now, if one does.
  virtual std::optional<Listener> dial(const std::string& path) = 0;
  /// Somebody waits for a listener behind this file.
  virtual void pursue(const std::string& path) = 0;
  virtual void on_file(const std::string& path, bool present) = 0;
  /// The kubelet has ended.
  virtual void hang_up() = 0;
};

/// The Unix sockets of one machine. A listener can be reached while it lives and its file is there.
class Sockets : public std::enable_shared_from_this<Sockets> {
 public:
  explicit Sockets(Disk& disk);
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  ~Sockets() = default;

  Result<> listen(std::string_view path, Listener listener);
  /// The error reads "dial unix PATH: connect: ...".
  Result<Listener> connect(std::string_view path);
  /// Removes the file if it is still this peer's.
  void unlink(std::string_view path, const Peer& owner);

  Subscription watch_files(Executor& executor, std::string_view directory, Watcher<std::string, bool>::Handler handler);
  Subscription watch_listener(Executor& executor, std::string_view path, Watcher<bool>::Handler handler);
  /// Whether anybody watches for a listener there.
  bool awaited(const std::string& path) const;
  bool held_by(const std::string& path, const Peer& peer) const;

  void join(std::weak_ptr<RealSockets> real) { real_ = std::move(real); }
  /// Puts real servers behind the node's own listeners beneath a path that is now shared.
  Result<> serve_for_real(const std::string& path);
  /// For a kubelet to keep longer than all else. When it goes, so do the kubelet's real connections and servers.
  std::shared_ptr<void> hold_real_connections();

 private:
  void add(const std::string& path, Listener listener);
  void on_file(const std::string& path, FileType before, FileType after);
  void tell_of_file(const std::string& path, bool present);
  void tell_of_listener(const std::string& path, bool listening);

  Disk& disk_;
  std::weak_ptr<RealSockets> real_;
  std::map<std::string, Listener, std::less<>> listeners_;
  std::vector<std::pair<std::string, Watcher<std::string, bool>>> file_watchers_;
  std::vector<std::pair<std::string, Watcher<bool>>> listener_watchers_;
};

}  // namespace fauxlet::fakes::host
