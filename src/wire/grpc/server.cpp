#include "src/wire/grpc/server.hpp"

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_posix.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "src/wire/grpc/completions.hpp"
#include "src/wire/grpc/lent_socket.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::wire {

namespace {

constexpr std::size_t kMostUnsentMessages = 64;

/// Its operations own it, so it lives until gRPC is done with the call or the server goes.
class ServedCall : public std::enable_shared_from_this<ServedCall> {
 public:
  ServedCall(Completions& completions, Executor& executor, const GrpcMethods& methods)
      : completions_(completions), executor_(executor), methods_(methods) {}

  /// `arrived` runs when a client has begun this call.
  void expect(grpc::AsyncGenericService& service, grpc::ServerCompletionQueue& queue, Callback arrived) {
    context_.AsyncNotifyWhenDone(completions_.tag([self = shared_from_this()](bool) { self->feed_.cancel(); }));
    service.RequestCall(&context_, &stream_, &queue, &queue,
                        completions_.tag([self = shared_from_this(), arrived = std::move(arrived)](bool ok) {
                          if (!ok) return;
                          arrived();
                          self->read_request();
                        }));
  }

 private:
  void read_request() {
    stream_.Read(&request_, completions_.tag([self = shared_from_this()](bool ok) {
      if (!ok) return self->finish(plugin::RpcError{plugin::RpcCode::Internal, "the call has no request"});
      self->executor_.spawn(answer(self));
    }));
  }

  static Task<> answer(std::weak_ptr<ServedCall> weak) {
    auto work = begin(weak.lock());
    if (!work) co_return;
    // g++ 12 would copy the task out of the optional.
    Task<RpcBytes> task = *std::move(work);
    const auto reply = co_await task;
    if (const auto call = weak.lock()) call->finish(reply);
  }

  /// The work of a call that has one reply; any other is dealt with here.
  static std::optional<Task<RpcBytes>> begin(const std::shared_ptr<ServedCall>& call) {
    if (!call) return std::nullopt;
    const GrpcMethods& methods = call->methods_;
    const std::string& path = call->context_.method();
    if (methods.open && !methods.open()) {
      call->finish(plugin::RpcError{plugin::RpcCode::Unavailable, "the server is stopping"});
    } else if (const auto handler = methods.calls.find(path); handler != methods.calls.end()) {
      return handler->second(from_buffer(call->request_));
    } else if (const auto stream = methods.streams.find(path); stream != methods.streams.end()) {
      const auto send = [weak = std::weak_ptr(call)](std::string message) {
        if (const auto self = weak.lock()) self->send(std::move(message));
      };
      call->feed_ = stream->second(send, [weak = std::weak_ptr(call)](const plugin::RpcResult<>& status) {
        if (const auto self = weak.lock()) self->end_stream(status);
      });
    } else {
      call->finish(plugin::RpcError{plugin::RpcCode::Unimplemented, "unknown method " + path});
    }
    return std::nullopt;
  }

  void finish(const RpcBytes& reply) {
    void* tag = completions_.tag([self = shared_from_this()](bool) {});
    if (reply) return stream_.WriteAndFinish(to_buffer(*reply), {}, grpc::Status::OK, tag);
    stream_.Finish(status_for(reply.error()), tag);
  }

  static grpc::Status status_for(const plugin::RpcError& error) {
    return {static_cast<grpc::StatusCode>(error.code), error.description};
  }

  void end_stream(const plugin::RpcResult<>& status) {
    if (ending_) return;
    ending_ = status ? grpc::Status::OK : status_for(status.error());
    if (!writing_) write_next();
  }

  void send(std::string message) {
    if (ending_) return;
    if (unsent_.size() == kMostUnsentMessages) unsent_.pop_front();
    unsent_.push_back(std::move(message));
    if (!writing_) write_next();
  }

  void write_next() {
    writing_ = !unsent_.empty();
    if (!writing_ && ending_) stream_.Finish(*ending_, completions_.tag([self = shared_from_this()](bool) {}));
    if (!writing_) return;
    stream_.Write(to_buffer(unsent_.front()), completions_.tag([self = shared_from_this()](bool ok) {
      if (ok) self->write_next();
    }));
    unsent_.pop_front();
  }

  Completions& completions_;
  Executor& executor_;
  const GrpcMethods& methods_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  grpc::ByteBuffer request_;
  Subscription feed_;
  std::deque<std::string> unsent_;
  /// It follows the unsent messages.
  std::optional<grpc::Status> ending_;
  bool writing_ = false;
};

/// gRPC's server with no port of its own: it is handed each connection.
class RunningServer {
 public:
  RunningServer(Reactor& reactor, Executor& executor, const GrpcMethods& methods)
      : reactor_(reactor), executor_(executor), methods_(methods) {
    grpc::ServerBuilder builder;
    builder.RegisterAsyncGenericService(&service_);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    completions_ = std::make_unique<Completions>(reactor, *queue_);
    expect_call();
  }
  RunningServer(const RunningServer&) = delete;
  RunningServer& operator=(const RunningServer&) = delete;
  ~RunningServer() {
    connections_.clear();
    server_->Shutdown(std::chrono::system_clock::now());
  }

  void adopt(Descriptor socket) {
    const std::uint64_t id = ++last_id_;
    auto lent = LentSocket::hold(reactor_, socket, [this, id] { connections_.erase(id); });
    // Out of descriptors, the client is turned away.
    if (!lent) return;
    connections_.emplace(id, std::move(*lent));
    grpc::AddInsecureChannelFromFd(server_.get(), socket.release());
  }

 private:
  void expect_call() {
    const auto call = std::make_shared<ServedCall>(*completions_, executor_, methods_);
    call->expect(service_, *queue_, [this] { expect_call(); });
  }

  Reactor& reactor_;
  Executor& executor_;
  const GrpcMethods& methods_;
  grpc::AsyncGenericService service_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Completions> completions_;
  std::map<std::uint64_t, std::unique_ptr<LentSocket>> connections_;
  std::uint64_t last_id_ = 0;
};

class ListeningServer final : public GrpcServer {
 public:
  ListeningServer(Reactor& reactor, Executor& executor, Descriptor listening, GrpcMethods methods)
      : methods_(std::move(methods)),
        accepting_(accept_connections(reactor, std::move(listening), [this, &reactor, &executor](Descriptor socket) {
          start_grpc();
          if (!running_) running_ = std::make_unique<RunningServer>(reactor, executor, methods_);
          running_->adopt(std::move(socket));
        })) {}

 private:
  GrpcMethods methods_;
  std::unique_ptr<RunningServer> running_;
  Handle accepting_;
};

}  // namespace

std::unique_ptr<GrpcServer> serve_grpc(Reactor& reactor, Executor& executor, Descriptor listening,
                                       GrpcMethods methods) {
  return std::make_unique<ListeningServer>(reactor, executor, std::move(listening), std::move(methods));
}

}  // namespace fauxlet::wire
