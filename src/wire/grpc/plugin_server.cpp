#include "src/wire/grpc/plugin_server.hpp"

#include <functional>
#include <utility>
#include <vector>

#include "src/wire/io/sockets.hpp"
#include "src/wire/proto/methods.hpp"

namespace fauxlet::wire {

namespace {

template <class Service, class Request, class Reply>
Task<plugin::RpcResult<std::vector<Reply>>> for_each_container(
    Service* service, Task<plugin::RpcResult<Reply>> (Service::*method)(Request), std::vector<Request> requests) {
  std::vector<Reply> replies;
  for (Request& request : requests) {
    auto work = (service->*method)(std::move(request));
    auto reply = co_await work;
    if (!reply) co_return reply.error();
    replies.push_back(std::move(*reply));
  }
  co_return replies;
}

template <class Service, class Reply, class... Arguments, class In, class Out>
void add_method(GrpcMethods& methods, Service* service, plugin::Call<Service, Reply, Arguments...> call,
                proto::Unary<In, Out> /*messages*/) {
  const proto::Method<In, std::tuple<Arguments...>, Out, Reply> method{call.path};
  method.serve(methods.calls, [service, call](std::tuple<Arguments...> arguments) {
    return std::apply(std::bind_front(call.method, service), std::move(arguments));
  });
}

template <class Service, class Reply, class Request, class In, class Out>
void add_method(GrpcMethods& methods, Service* service, plugin::Call<Service, Reply, Request> call,
                proto::PerContainer<In, Out> /*messages*/) {
  const proto::Method<In, std::vector<Request>, Out, std::vector<Reply>> method{call.path};
  method.serve(methods.calls, [service, call](std::vector<Request> requests) {
    return for_each_container(service, call.method, std::move(requests));
  });
}

template <class Service, class Item, class Message>
void add_method(GrpcMethods& methods, Service* service, plugin::Stream<Service, Item> stream,
                proto::Streamed<Message> /*messages*/) {
  methods.streams.emplace(stream.path, [service, stream](GrpcMethods::Send send, GrpcMethods::End end) {
    const auto encode = [send = std::move(send)](const std::vector<Item>& items) {
      send(proto::encode<Message>(items));
    };
    return (service->*stream.open)({encode, std::move(end)});
  });
}

GrpcMethods methods_of(const plugin::Services& services) {
  GrpcMethods methods;
  const auto add = [&](const auto& row) {
    if (auto* service = services.*row.call.service) add_method(methods, service, row.call, row.messages);
  };
  std::apply([&add](const auto&... rows) { (add(rows), ...); }, proto::kMethods);
  return methods;
}

}  // namespace

Result<std::unique_ptr<GrpcServer>> serve_plugin(Reactor& reactor, Executor& executor, const std::string& path,
                                                 plugin::Services services, std::function<bool()> open) {
  auto listening = replace_unix_listener(path);
  if (!listening) return listening.error();
  GrpcMethods methods = methods_of(services);
  methods.open = std::move(open);
  return serve_grpc(reactor, executor, std::move(*listening), std::move(methods));
}

}  // namespace fauxlet::wire
