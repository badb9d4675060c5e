#include "src/wire/grpc/client.hpp"

#include <fmt/format.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/support/channel_arguments.h>

#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "fauxlet/core/future.hpp"
#include "src/wire/grpc/completions.hpp"
#include "src/wire/grpc/lent_socket.hpp"

namespace fauxlet::wire {

namespace {

plugin::RpcError connection_closed() { return {plugin::RpcCode::Unavailable, "the connection is closed"}; }

/// One request, then any number of messages and a status. Its operations own it.
class OutgoingCall : public std::enable_shared_from_this<OutgoingCall> {
 public:
  struct Handlers {
    /// False cancels the call.
    std::function<bool(std::string message)> on_message;
    std::function<void(plugin::RpcResult<>)> on_end;
  };

  OutgoingCall(Completions& completions, Handlers handlers)
      : completions_(completions), handlers_(std::move(handlers)) {}

  /// The server is told of the deadline, but the reactor keeps it, since gRPC's own timers only know real time.
  void limit(Reactor& reactor, Duration deadline) {
    // The header has room for eight digits.
    context_.AddMetadata("grpc-timeout",
                         deadline < 24h ? fmt::format("{}m", deadline / 1ms) : fmt::format("{}M", deadline / 1min));
    deadline_ = reactor.after(deadline, [this] {
      late_ = true;
      cancel();
    });
  }

  void start(grpc::GenericStub& stub, grpc::CompletionQueue& queue, std::string_view path, std::string request) {
    stream_ = stub.PrepareCall(&context_, std::string(path), &queue);
    stream_->StartCall(completions_.tag([self = shared_from_this(), request = std::move(request)](bool ok) {
      if (ok) self->stream_->WriteLast(to_buffer(request), {}, self->completions_.tag([self](bool) {}));
      self->read_next();
    }));
  }

  void cancel() { context_.TryCancel(); }

  void abandon() {
    cancel();
    handlers_.on_end(connection_closed());
  }

 private:
  void read_next() {
    stream_->Read(&message_, completions_.tag([self = shared_from_this()](bool ok) {
      if (!ok) return self->await_status();
      if (!self->handlers_.on_message(from_buffer(self->message_))) self->cancel();
      self->read_next();
    }));
  }

  void await_status() {
    stream_->Finish(&status_,
                    completions_.tag([self = shared_from_this()](bool) { self->handlers_.on_end(self->outcome()); }));
  }

  plugin::RpcResult<> outcome() const {
    if (status_.ok()) return {};
    // In the words of a kubelet.
    if (late_ || status_.error_code() == grpc::StatusCode::DEADLINE_EXCEEDED)
      return plugin::rpc_error(grpc::StatusCode::DEADLINE_EXCEEDED, "context deadline exceeded");
    return plugin::rpc_error(status_.error_code(), status_.error_message());
  }

  Completions& completions_;
  Handlers handlers_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer message_;
  grpc::Status status_;
  Handle deadline_;
  bool late_ = false;
};

std::shared_ptr<grpc::Channel> channel_over(Descriptor socket) {
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  // Go's servers hang up on a client that pings much.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return grpc::CreateCustomInsecureChannelFromFd("localhost", socket.release(), arguments);
}

/// Tasks know it only weakly, since they may outlive their client.
struct ClientConnection {
  ClientConnection(Reactor& its_reactor, Executor& its_executor, Descriptor socket,
                   std::unique_ptr<LentSocket> its_hold)
      : reactor(its_reactor),
        executor(its_executor),
        stub(channel_over(std::move(socket))),
        completions(reactor, queue),
        hold(std::move(its_hold)) {}
  ClientConnection(const ClientConnection&) = delete;
  ClientConnection& operator=(const ClientConnection&) = delete;
  ~ClientConnection() {
    for (const auto& weak : calls) {
      if (const auto call = weak.lock()) call->abandon();
    }
  }

  std::weak_ptr<OutgoingCall> start(std::string_view path, std::string request, OutgoingCall::Handlers handlers,
                                    std::optional<Duration> deadline) {
    const auto call = std::make_shared<OutgoingCall>(completions, std::move(handlers));
    if (deadline) call->limit(reactor, *deadline);
    call->start(stub, queue, path, std::move(request));
    std::erase_if(calls, [](const auto& weak) { return weak.expired(); });
    return calls.emplace_back(call);
  }

  Reactor& reactor;
  Executor& executor;
  grpc::CompletionQueue queue;
  grpc::GenericStub stub;
  Completions completions;
  std::unique_ptr<LentSocket> hold;
  std::vector<std::weak_ptr<OutgoingCall>> calls;
  bool lost = false;
};

OutgoingCall::Handlers keep_one_reply(const Promise<RpcBytes>& promise) {
  const auto reply = std::make_shared<RpcBytes>(plugin::RpcError{plugin::RpcCode::Internal, "the reply is missing"});
  return {[reply](std::string message) {
            *reply = std::move(message);
            return true;
          },
          [reply, promise](const plugin::RpcResult<>& status) { promise.set(status ? *reply : status.error()); }};
}

Task<RpcBytes> call_once(std::weak_ptr<ClientConnection> weak, std::string path, std::string request,
                         Duration deadline) {
  auto connection = weak.lock();
  if (!connection || connection->lost) co_return connection_closed();
  const Promise<RpcBytes> promise(connection->executor);
  const auto call = connection->start(path, std::move(request), keep_one_reply(promise), deadline);
  connection.reset();
  const Handle cancel_if_dropped([call] {
    if (const auto unfinished = call.lock()) unfinished->cancel();
  });
  auto reply = co_await promise.future();
  co_return reply;
}

class ConnectedClient final : public GrpcClient {
 public:
  Result<> connect(Reactor& reactor, Executor& executor, Descriptor socket, Callback on_lost) {
    // Calls under way are left to gRPC, which may yet read their replies.
    auto hold = LentSocket::hold(reactor, socket, [this, on_lost = std::move(on_lost)] {
      connection_->lost = true;
      if (!on_lost) return;
      connection_->executor.post([weak = std::weak_ptr(connection_), on_lost] {
        if (!weak.expired()) on_lost();
      });
    });
    if (!hold) return hold.error();
    start_grpc();
    connection_ = std::make_shared<ClientConnection>(reactor, executor, std::move(socket), std::move(*hold));
    return {};
  }

  bool connected() const override { return !connection_->lost; }

  RpcCaller caller(Duration deadline) override {
    return [weak = std::weak_ptr(connection_), deadline](std::string_view path, std::string request) {
      return call_once(weak, std::string(path), std::move(request), deadline);
    };
  }

  Subscription watch(std::string_view path, std::function<void(const std::string&)> receive,
                     std::function<void(const plugin::RpcResult<>&)> end) override {
    auto watching = Subscription::open();
    const auto deliver = [&executor = connection_->executor, weak = std::weak_ptr(connection_),
                          token = watching.token()](Callback callback) {
      if (weak.expired()) return false;
      executor.post([weak, token, callback = std::move(callback)] {
        if (token.active() && !weak.expired()) callback();
      });
      return token.active();
    };
    const auto on_message = [deliver, receive = std::move(receive)](std::string message) {
      return deliver(std::bind_front(receive, std::move(message)));
    };
    const auto on_end = [deliver, end = std::move(end)](const plugin::RpcResult<>& status) {
      deliver(std::bind_front(end, status));
    };
    connection_->start(path, "", {on_message, on_end}, std::nullopt);
    return watching;
  }

 private:
  std::shared_ptr<ClientConnection> connection_;
};

}  // namespace

Result<std::unique_ptr<GrpcClient>> GrpcClient::over(Reactor& reactor, Executor& executor, Descriptor socket,
                                                     Callback on_lost) {
  auto client = std::make_unique<ConnectedClient>();
  if (auto made = client->connect(reactor, executor, std::move(socket), std::move(on_lost)); !made) return made.error();
  return std::unique_ptr<GrpcClient>(std::move(client));
}

}  // namespace fauxlet::wire
