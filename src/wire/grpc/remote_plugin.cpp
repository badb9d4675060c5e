#include "src/wire/grpc/remote_plugin.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "src/wire/grpc/client.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/proto/methods.hpp"

namespace fauxlet::wire {

namespace {

using plugin::RpcResult;

/// The answer for the one container that was asked about. A plugin may leave out its preference, and nothing else.
template <class T>
Task<RpcResult<T>> first_container(Task<RpcResult<std::vector<T>>> call) {
  auto replies = co_await call;
  if (!replies) co_return replies.error();
  if (!replies->empty()) co_return std::move(replies->front());
  if (std::is_same_v<T, proto::DeviceIds>) co_return T();
  co_return plugin::RpcError{plugin::RpcCode::Unknown, "the device plugin's reply names no container"};
}

class DialledPlugin final : public RemotePlugin {
 public:
  DialledPlugin(std::unique_ptr<GrpcClient> client, Duration deadline)
      : client_(std::move(client)), caller_(client_->caller(deadline)) {}

  plugin::Services services() override { return forwarder_.services(); }
  bool connected() const override { return client_->connected(); }

  template <class Service, class Reply, class... Arguments>
  Task<RpcResult<Reply>> call(plugin::Call<Service, Reply, Arguments...> method, Arguments... arguments) {
    return send<Reply>(method.path, proto::messages_of<decltype(method)>(), std::move(arguments)...);
  }

  template <class Service, class Item>
  Subscription open(plugin::Stream<Service, Item> stream, plugin::StreamSink<Item> sink) {
    return watch(stream.path, proto::messages_of<decltype(stream)>(), std::move(sink));
  }

 private:
  template <class Reply, class In, class Out, class... Arguments>
  Task<RpcResult<Reply>> send(std::string_view path, proto::Unary<In, Out> /*messages*/, Arguments... arguments) {
    const proto::Method<In, std::tuple<Arguments...>, Out, Reply> method{path};
    return method.call(caller_, std::tuple<Arguments...>(std::move(arguments)...));
  }

  template <class Reply, class In, class Out, class Request>
  Task<RpcResult<Reply>> send(std::string_view path, proto::PerContainer<In, Out> /*messages*/, Request request) {
    const proto::Method<In, std::vector<Request>, Out, std::vector<Reply>> method{path};
    return first_container(method.call(caller_, std::vector<Request>(1, request)));
  }

  template <class Message, class Item>
  Subscription watch(std::string_view path, proto::Streamed<Message> /*messages*/, plugin::StreamSink<Item> sink) {
    const auto receive = [sink](const std::string& message) {
      if (auto items = proto::decode<Message, std::vector<Item>>(message)) sink(std::move(*items));
    };
    return client_->watch(path, receive, [sink](const RpcResult<>& status) { sink.end(status); });
  }

  std::unique_ptr<GrpcClient> client_;
  RpcCaller caller_;
  plugin::Forwarder<DialledPlugin> forwarder_{*this};
};

}  // namespace

Result<std::unique_ptr<RemotePlugin>> dial_plugin(Reactor& reactor, Executor& executor, const std::string& path,
                                                  RemoteOptions options) {
  auto socket = connect_unix(path);
  if (!socket) return socket.error();
  auto client = GrpcClient::over(reactor, executor, std::move(*socket), std::move(options.on_lost));
  if (!client) return client.error();
  return std::unique_ptr<RemotePlugin>(std::make_unique<DialledPlugin>(std::move(*client), options.deadline));
}

}  // namespace fauxlet::wire
