#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/http/message.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"
#include "src/wire/tls/context.hpp"

namespace fauxlet::wire::http {

struct ClientOptions {
  /// Where to connect, and the Host header unless a request has its own.
  std::string host;
  int port = 0;
  /// Null: plain HTTP.
  std::shared_ptr<tls::Context> tls;
  /// If set, it makes each connection instead: a socket that is connected, or has begun to (see `connect_tcp`).
  std::function<Result<Descriptor>()> dial;
  /// How many connections are kept for later requests.
  std::size_t idle_connections = 8;
  /// The most that `send` takes as a body.
  std::size_t body_bytes = std::size_t{1} << 30U;
};

/// Lets a call's owner stop reading its response, which holds the server back. The call sets `hold`.
struct Brake {
  std::function<void(bool held)> hold;
};

struct ResponseHandlers {
  /// The status and headers.
  std::function<void(Response head)> on_head;
  std::function<void(std::string_view bytes)> on_data;
  /// Once, and last: the body is complete, or the call has failed at any stage.
  std::function<void(Result<> how)> on_end;
  /// May be null.
  std::shared_ptr<Brake> brake;
};

/// HTTP/1.1 to one server. Each call under way has a connection to itself. Dropping a call's handle abandons it; a call
/// may outlive its client. No callback runs inside `send` or `stream`.
class Client {
 public:
  Client(Reactor& reactor, ClientOptions options);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  /// `limit` is for all of it, after which it fails with "context deadline exceeded".
  Handle send(Request request, Duration limit, std::function<void(Result<Response>)> done);
  /// `limit` is for the response's head.
  Handle stream(Request request, Duration limit, ResponseHandlers handlers);

  struct Pool;

 private:
  std::shared_ptr<Pool> pool_;
};

}  // namespace fauxlet::wire::http
