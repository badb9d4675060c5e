#include "src/wire/ttrpc/session.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "fauxlet/core/future.hpp"
#include "src/wire/io/stream.hpp"
#include "src/wire/proto/method.hpp"
#include "src/wire/proto/nri.pb.h"

namespace fauxlet::wire {

namespace {

using plugin::RpcCode;
using plugin::RpcError;

constexpr std::size_t kMostUnsentBytes = 4 * kLargestFrameBody;

RpcError session_closed() { return {RpcCode::Unavailable, "ttrpc: closed"}; }

RpcError too_large(std::size_t length) {
  return {RpcCode::ResourceExhausted, fmt::format("a message of {} bytes is too large for ttrpc", length)};
}

std::string request_body(std::string_view path, std::string payload, Duration deadline) {
  const std::size_t slash = path.rfind('/');
  proto::TtrpcRequest request;
  request.set_service(std::string(path.substr(1, slash - 1)));
  request.set_method(std::string(path.substr(slash + 1)));
  request.set_payload(std::move(payload));
  request.set_timeout_nanoseconds(deadline.count());
  return request.SerializeAsString();
}

std::string response_body(const RpcBytes& reply) {
  proto::TtrpcResponse response;
  auto& status = *response.mutable_status();
  if (reply) {
    response.set_payload(*reply);
  } else {
    status.set_code(static_cast<int>(reply.error().code));
    status.set_message(reply.error().description);
  }
  return response.SerializeAsString();
}

RpcBytes reply_in(const std::string& body) {
  proto::TtrpcResponse response;
  if (const auto parsed = proto::parse(body, response); !parsed) return parsed.error();
  if (response.status().code() != 0) return RpcError{RpcCode::Unknown, response.status().message()};
  return response.payload();
}

}  // namespace

/// Tasks know it only weakly, since they may outlive their session.
class TtrpcSession::Core : public std::enable_shared_from_this<Core> {
 public:
  Core(Reactor& reactor, Executor& executor, Descriptor socket, Options options)
      : reactor_(reactor), executor_(executor), options_(std::move(options)) {
    stream_.emplace(reactor, std::move(socket),
                    Stream::Handlers{.on_data = [this](std::string_view bytes) { receive(bytes); },
                                     .on_end =
                                         [this](const Result<>& how) {
                                           lose(how ? Error{"the other end closed the connection"} : how.error());
                                         }});
  }

  void close() {
    stream_.reset();
    for (const auto& [id, call] : std::exchange(calls_, {})) call.reply.set(session_closed());
  }

  static Task<RpcBytes> call(std::weak_ptr<Core> weak, std::string body, Duration deadline) {
    auto self = weak.lock();
    if (!self || !self->stream_) co_return session_closed();
    if (body.size() > kLargestFrameBody) co_return too_large(body.size());
    auto future = self->send_request(std::move(body), deadline);
    self.reset();
    auto reply = co_await future;
    co_return reply;
  }

 private:
  struct Pending {
    Promise<RpcBytes> reply;
    Handle deadline;
  };

  Future<RpcBytes> send_request(std::string body, Duration deadline) {
    const std::uint32_t id = std::exchange(next_call_, next_call_ + 2);
    const Promise<RpcBytes> reply(executor_);
    const auto give_up = [this, id] { settle(id, RpcError{RpcCode::DeadlineExceeded, "context deadline exceeded"}); };
    calls_.emplace(id, Pending{reply, reactor_.after(deadline, give_up)});
    send({options_.served == Lane::Plugin ? Lane::Runtime : Lane::Plugin, id, FrameType::Request, std::move(body)});
    return reply.future();
  }

  void settle(std::uint32_t id, RpcBytes reply) {
    if (auto call = calls_.extract(id)) call.mapped().reply.set(std::move(reply));
  }

  void send(const TtrpcFrame& frame) {
    if (!stream_) return;
    stream_->write(write_frame(frame));
    // A refusal must be on its way before the session is closed.
    stream_->flush();
    if (stream_->unsent() > kMostUnsentBytes) lose({"the other end does not read"});
  }

  void receive(std::string_view bytes) {
    auto frames = reader_.feed(bytes);
    if (!frames) return lose(frames.error());
    for (TtrpcFrame& frame : *frames) {
      const bool is_request = frame.type == FrameType::Request;
      if (is_request != (frame.lane == options_.served)) return lose({"a ttrpc message came on the wrong connection"});
      if (is_request) {
        executor_.spawn(answer(weak_from_this(), std::move(frame)));
      } else {
        settle(frame.call, reply_in(frame.body));
      }
    }
  }

  Task<RpcBytes> work_for(const std::string& body) const {
    proto::TtrpcRequest request;
    if (const auto parsed = proto::parse(body, request); !parsed) return proto::ready<std::string>(parsed.error());
    const std::string path = fmt::format("/{}/{}", request.service(), request.method());
    const auto handler = options_.handlers.find(path);
    if (handler != options_.handlers.end()) return handler->second(request.payload());
    return proto::ready<std::string>(RpcError{RpcCode::Unimplemented, "unknown method " + path});
  }

  static Task<> answer(std::weak_ptr<Core> weak, TtrpcFrame frame) {
    if (weak.expired()) co_return;
    auto work = weak.lock()->work_for(frame.body);
    const auto reply = co_await work;
    frame.type = FrameType::Response;
    frame.body = response_body(reply);
    if (frame.body.size() > kLargestFrameBody) frame.body = response_body(too_large(frame.body.size()));
    if (const auto self = weak.lock()) self->send(frame);
  }

  void lose(Error reason) {
    close();
    executor_.post([weak = weak_from_this(), on_lost = options_.on_lost, reason = std::move(reason)] {
      if (!weak.expired()) on_lost(reason);
    });
  }

  Reactor& reactor_;
  Executor& executor_;
  Options options_;
  FrameReader reader_;
  std::map<std::uint32_t, Pending> calls_;
  std::uint32_t next_call_ = 1;
  std::optional<Stream> stream_;
};

TtrpcSession::TtrpcSession(Reactor& reactor, Executor& executor, Descriptor socket, Options options)
    : core_(std::make_shared<Core>(reactor, executor, std::move(socket), std::move(options))) {}

TtrpcSession::~TtrpcSession() { core_->close(); }

RpcCaller TtrpcSession::caller(Duration deadline) const {
  return [weak = std::weak_ptr(core_), deadline](std::string_view path, std::string request) {
    return Core::call(weak, request_body(path, std::move(request), deadline), deadline);
  };
}

}  // namespace fauxlet::wire
