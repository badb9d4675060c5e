#include "fauxlet/real/program.hpp"

#include <list>
#include <string>
#include <utility>

#include "src/wire/grpc/plugin_server.hpp"
#include "src/wire/grpc/remote_plugin.hpp"
#include "src/wire/io/reactor.hpp"
#include "src/wire/ttrpc/nri_plugin.hpp"

namespace fauxlet::wire {

namespace {

/// Dropping a subscription tells nobody. Calls are refused from then on, and the socket is closed this much later.
constexpr Duration kClosingInterval = 1s;

class SocketLinks final : public plugin::Links {
 public:
  SocketLinks(Reactor& reactor, Executor& executor) : reactor_(reactor), executor_(executor) {}

  Result<Subscription> serve(std::string_view socket, plugin::Services services) override {
    auto serving = Subscription::open();
    const Subscription::Token token = serving.token();
    auto server = serve_plugin(reactor_, executor_, std::string(socket), services, [token] { return token.active(); });
    if (!server) return server.error();
    servers_.emplace_back(token, std::move(*server));
    close_dropped();
    return serving;
  }

  Task<plugin::RpcResult<>> register_device_plugin(std::string kubelet_socket,
                                                   plugin::RegisterRequest request) override {
    const auto kubelet = dial_plugin(reactor_, executor_, kubelet_socket, {});
    if (!kubelet) co_return plugin::RpcError{plugin::RpcCode::Unavailable, kubelet.error().message};
    auto call = (*kubelet)->services().registrar->register_plugin(std::move(request));
    auto outcome = co_await call;
    co_return outcome;
  }

  Task<Error> run_nri(std::string socket, plugin::NriIdentity identity, plugin::NriPlugin& plugin) override {
    return run_nri_plugin(reactor_, executor_, std::move(socket), std::move(identity), plugin);
  }

 private:
  void close_dropped() {
    servers_.remove_if([](const auto& server) { return !server.first.active(); });
    if (!servers_.empty()) closing_ = reactor_.after(kClosingInterval, [this] { close_dropped(); });
  }

  Reactor& reactor_;
  Executor& executor_;
  std::list<std::pair<Subscription::Token, std::unique_ptr<GrpcServer>>> servers_;
  Handle closing_;
};

}  // namespace

std::unique_ptr<plugin::Links> make_links(Reactor& reactor, Executor& executor) {
  return std::make_unique<SocketLinks>(reactor, executor);
}

}  // namespace fauxlet::wire
