#include "fakes/host/socket_channel.hpp"

#include <string>
#include <utility>
#include <vector>

namespace fauxlet::fakes::host {

namespace {

using plugin::RpcResult;

/// The caller's end of a stream.
template <class Item>
struct StreamReader {
  Watcher<std::vector<Item>> lists;
  Watcher<RpcResult<>> end;
};

/// On the plugin's executor, which thereby owns its end of the stream.
template <class Service, class Item>
Task<> feed_stream(Listener listener, plugin::Stream<Service, Item> method, StreamReader<Item> reader) {
  if (!listener.peer->alive()) co_return;
  const auto over = std::make_shared<Signal>(listener.peer->executor());
  const auto send = [reader, over](const std::vector<Item>& items) {
    if (!reader.lists.active()) over->notify();
    reader.lists.tell(items);
  };
  const auto end = [reader, over](const RpcResult<>& status) {
    over->notify();
    reader.end.tell(status);
  };
  const Subscription stream = (listener.services.*method.service->*method.open)({send, end});
  // The executor of a proxy outlives its peer, and must not keep the stream for ever.
  const std::uint64_t ticket = listener.peer->on_close([over] { over->notify(); });
  co_await over->wait();
  listener.peer->forget(ticket);
}

template <class Service, class Item>
Task<> open_stream(Route route, plugin::Stream<Service, Item> method, StreamReader<Item> reader) {
  co_await sleep(route.platform->executor(), route.platform->transit_time(), Wait::Transit);
  const auto listener = route.sockets->connect(route.path);
  if (!listener) {
    reader.end.tell(dial_failed(listener.error()));
  } else if (listener->services.*method.service == nullptr) {
    reader.end.tell(unknown_service(method.path));
  } else {
    listener->peer->executor().spawn(feed_stream(*listener, method, reader));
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
  Subscription open(plugin::Stream<Service, Item> method, plugin::StreamSink<Item> sink) {
    auto subscription = Subscription::open();
    const auto end = [sink](const RpcResult<>& status) { sink.end(status); };
    const StreamReader<Item> reader{{caller_, subscription, sink}, {caller_, subscription, end}};
    route_.platform->executor().spawn(open_stream(route_, method, reader));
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
