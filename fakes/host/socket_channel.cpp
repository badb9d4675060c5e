#include "fakes/host/socket_channel.hpp"

#include <string>
#include <utility>
#include <vector>

namespace fauxlet::fakes::host {

namespace {

using plugin::RpcResult;

/// On the plugin's executor, which thereby owns its end of the stream.
template <class Service, class Item>
Task<> feed_stream(Listener listener, plugin::Stream<Service, Item> method, Watcher<std::vector<Item>> watcher) {
  if (!listener.peer->alive()) co_return;
  const auto over = std::make_shared<Signal>(listener.peer->executor());
  Service& service = *(listener.services.*method.service);
  const Subscription stream = (service.*method.open)([watcher, over](const std::vector<Item>& items) {
    if (!watcher.active()) over->notify();
    watcher.tell(items);
  });
  // The executor of a proxy outlives its peer, and must not keep the stream for ever.
  const std::uint64_t ticket = listener.peer->on_close([over] { over->notify(); });
  co_await over->wait();
  listener.peer->forget(ticket);
}

template <class Service, class Item>
Task<> open_stream(Route route, plugin::Stream<Service, Item> method, Watcher<std::vector<Item>> watcher) {
  co_await sleep(route.platform->executor(), route.platform->transit_time(), Wait::Transit);
  const auto listener = route.sockets->connect(route.path);
  if (listener && listener->services.*method.service != nullptr) {
    listener->peer->executor().spawn(feed_stream(*listener, method, watcher));
  }
}

class SocketChannel final : public Channel {
 public:
  SocketChannel(Executor& caller, Route route, Duration deadline)
      : caller_(caller), route_(std::move(route)), deadline_(deadline) {}

  plugin::Services services() override { return forwarder_.services(); }
  bool connected() const override { return route_.sockets->connect(route_.path).ok(); }

  Subscription on_connection(std::function<void(bool)> handler) override {
    return route_.sockets->watch_listener(caller_, route_.path, std::move(handler));
  }

  template <class Service, class Reply, class... Arguments>
  Task<RpcResult<Reply>> call(plugin::Call<Service, Reply, Arguments...> method, Arguments... arguments) {
    return round_trip(*route_.platform, caller_, deadline_, deliver(route_, method, std::move(arguments)...));
  }

  template <class Service, class Item>
  Subscription open(plugin::Stream<Service, Item> method, std::function<void(std::vector<Item>)> send) {
    auto subscription = Subscription::open();
    const Watcher<std::vector<Item>> watcher(caller_, subscription, std::move(send));
    route_.platform->executor().spawn(open_stream(route_, method, watcher));
    return subscription;
  }

 private:
  Executor& caller_;
  Route route_;
  Duration deadline_;
  plugin::Forwarder<SocketChannel> forwarder_{*this};
};

}  // namespace

std::unique_ptr<Channel> open_channel(Executor& caller, Route route, Duration deadline) {
  return std::make_unique<SocketChannel>(caller, std::move(route), deadline);
}

}  // namespace fauxlet::fakes::host
