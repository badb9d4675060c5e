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

struct UpgradeHandlers {
  /// A whole message of a WebSocket, text or binary; in another protocol, whatever bytes have come.
  std::function<void(std::string_view message)> on_message;
};

/// One request and its answer, which may come at any later time: whole, as a stream, or as a WebSocket. Every call is
/// safe, and does nothing, once the client or the server is gone. Dropping the last pointer to one that is not
/// answered sends a 500, and to a stream ends it. No callback runs inside one of these calls.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual const Request& request() const = 0;

  virtual void respond(Response response) = 0;

  /// Sends the head of a response whose body follows in pieces.
  virtual void begin(int status, Headers headers) = 0;
  /// A piece of the body, or a binary WebSocket message. Pieces written between two polls go out together.
  virtual void write(std::string_view bytes) = 0;
  /// Ends the body, or closes the WebSocket.
  virtual void end() = 0;
  /// Closes the connection without ending the body, so that the client sees a failure.
  virtual void abort() = 0;

  /// Whether the request asks for a WebSocket. Its subprotocols are `headers.items("Sec-WebSocket-Protocol")`.
  virtual bool wants_websocket() const = 0;
  /// Instead of `begin`, if it does. `protocol` may be empty.
  virtual void accept_websocket(std::string protocol, UpgradeHandlers handlers) = 0;
  /// Instead of `begin`: switches to the protocol that the headers name. Bytes then pass as they are.
  virtual void accept_upgrade(Headers headers, UpgradeHandlers handlers) = 0;

  /// How much of what was written still waits for the client.
  virtual std::size_t unsent() const = 0;
  /// Runs each time that nothing does. Whoever sets it holds back by `unsent`, so the client may take as long as it
  /// likes.
  virtual void on_drained(std::function<void()> callback) = 0;
  /// While an upgraded connection is held, nothing is read from it.
  virtual void hold_input(bool held) = 0;

  /// False once it is answered in full, or its connection is gone.
  virtual bool open() const = 0;
  /// Runs once if the client leaves or is dropped before the answer is complete; not if the server is destroyed.
  /// Callbacks are released when the exchange is no longer open, so they may hold its pointer.
  virtual void on_closed(std::function<void()> callback) = 0;
};

using Handler = std::function<void(std::shared_ptr<Exchange>)>;

struct Limits {
  /// Beyond it: 413.
  std::size_t body_bytes = std::size_t{3} << 20U;
  /// Beyond it: 431.
  std::size_t header_bytes = std::size_t{64} << 10U;
  /// Beyond it, or beyond what the process may open: 429, with Retry-After.
  std::size_t connections = 4096;
  /// From connecting, or from a later request's first byte, to the end of its headers. Beyond it: 408.
  Duration header_time = 10s;
  /// From there to the end of its body. Beyond it: 408.
  Duration body_time = 20s;
  /// A connection between requests is closed after this. Longer than Go's clients keep one.
  Duration idle_time = 120s;
  /// A client that takes nothing of what waits for it for this long is dropped.
  Duration stall_time = 30s;
  /// So is one that lets a stream fall this far behind. The most that was written between two polls, such as a
  /// watch's initial events, does not count.
  std::size_t unsent_bytes = std::size_t{16} << 20U;
  /// The most that may wait for all clients together that have gained no ground in `catching_up_time`. Beyond it,
  /// they are dropped, the furthest behind first.
  std::size_t unsent_bytes_in_all = std::size_t{64} << 20U;
  Duration catching_up_time = 500ms;
};

struct ServerOptions {
  /// Null: plain HTTP.
  std::shared_ptr<tls::Context> tls;
  Limits limits;
  /// Words a refusal of the server's own (400, 408, 413, 429, 431, 500). Empty: the message as plain text.
  std::function<Response(int status, std::string message)> refusal;
};

/// HTTP/1.1. Destroying it, which a handler may do, closes the listener and every connection. The
/// reactor must outlive it.
class Server {
 public:
  /// `listener` is any listening stream socket: see `listen_tcp`.
  Server(Reactor& reactor, Descriptor listener, ServerOptions options, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  int port() const { return port_; }
  std::size_t connections() const;
  /// For the connections to come, as when a certificate is renewed.
  void use_tls(std::shared_ptr<tls::Context> tls);

  struct State;

 private:
  int port_;
  std::shared_ptr<State> state_;
};

}  // namespace fauxlet::wire::http
