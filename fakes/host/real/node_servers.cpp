#include "fakes/host/real/node_servers.hpp"

#include <fcntl.h>

#include <utility>

#include "fakes/platform/outside.hpp"
#include "src/wire/grpc/plugin_server.hpp"
#include "src/wire/ttrpc/nri_runtime.hpp"

namespace fauxlet::fakes::host {

NodeServers::~NodeServers() = default;

Result<> NodeServers::open(const std::string& path, const Listener& listener) {
  const auto directory = root_.open(parent_path(path), O_PATH | O_DIRECTORY);
  if (!directory) return Error{"listen unix " + path + ": bind: " + directory.error().message};
  if (auto removed = host_.disk().remove(path); !removed) return removed;
  const std::string address = join_path(proc_path(*directory), base_name(path));

  // The owner may crash at any time, so calls go to it as anybody's do.
  Server server{listener.peer, host_.dial(host_.platform().executor(), {.path = path, .plugin = ""}), nullptr};
  auto socket = listener.accept_nri ? serve_nri(address, listener) : serve_grpc(address, listener, *server.inward);
  if (!socket) return socket.error();
  server.socket = std::move(*socket);
  host_.disk().catch_up();
  servers_.insert_or_assign(path, std::move(server));
  return {};
}

void NodeServers::close_abandoned() {
  std::erase_if(servers_, [](const auto& entry) { return !entry.second.owner->alive(); });
}

Result<std::shared_ptr<void>> NodeServers::serve_grpc(const std::string& address, const Listener& listener,
                                                      Channel& inward) {
  plugin::Services services;
  if (listener.services.registrar != nullptr) services.registrar = &inward.registrar();
  if (listener.services.pod_resources != nullptr) services.pod_resources = &inward.pod_resources();
  Platform& platform = host_.platform();
  auto server = wire::serve_plugin(platform.outside()->reactor(), platform.executor(), address, services);
  if (!server) return server.error();
  return std::shared_ptr<void>(std::move(*server));
}

Result<std::shared_ptr<void>> NodeServers::serve_nri(const std::string& address, const Listener& listener) {
  Platform& platform = host_.platform();
  wire::NriRuntimeHooks hooks;
  hooks.accept = [this, listener](std::unique_ptr<wire::RemoteNriPlugin> remote) {
    accept_nri(listener, std::move(remote));
  };
  hooks.update = listener.update_containers;
  hooks.warn = [&platform](std::string what) { platform.record(NotModelled{std::move(what)}); };
  auto server = wire::serve_nri(platform.outside()->reactor(), platform.executor(), address, std::move(hooks));
  if (!server) return server.error();
  return std::shared_ptr<void>(std::move(*server));
}

void NodeServers::accept_nri(const Listener& listener, std::shared_ptr<wire::RemoteNriPlugin> remote) {
  Executor& executor = host_.platform().executor();
  const std::uint64_t id = ++last_id_;
  NriClient& client = nri_clients_[id];
  client.remote = std::move(remote);
  const auto peer = std::make_shared<Peer>(executor, client.open.token(), host_.platform().outside());
  client.remote->on_lost([peer] { peer->close(); });
  // In a later turn, since the plugin's own callback may be running.
  peer->on_close([this, id, &executor, alive = alive_.token()] {
    executor.post([this, id, alive] {
      if (alive.active()) nri_clients_.erase(id);
    });
  });
  listener.accept_nri({client.remote->identity(), client.remote.get(), peer, Promise<Error>(executor)});
}

}  // namespace fauxlet::fakes::host
