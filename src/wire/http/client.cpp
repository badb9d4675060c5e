#include "src/wire/http/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "src/wire/http/syntax.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::wire::http {

namespace {

/// Shorter than servers keep one, so that they do not close it under a request.
constexpr Duration kKeepIdle = 30s;

}  // namespace

struct Client::Pool {
  /// A connection, and whoever uses it now.
  struct Link {
    std::function<void(std::string_view)> on_data;
    std::function<void(Result<>)> on_end;
    std::optional<Stream> stream;
    Handle expiry;
  };

  std::unique_ptr<Link> open(Descriptor socket) const {
    auto link = std::make_unique<Link>();
    auto session = options.tls ? options.tls->open(socket.get()) : nullptr;
    // Called through copies, since the link changes hands inside them.
    Stream::Handlers handlers{.on_data = [at = link.get()](auto bytes) { std::function(at->on_data)(bytes); },
                              .on_end = [at = link.get()](auto how) { std::function(at->on_end)(std::move(how)); }};
    link->stream.emplace(reactor, std::move(socket), std::move(handlers), std::move(session));
    return link;
  }

  void keep(std::unique_ptr<Link> link) {
    if (idle.size() >= options.idle_connections) return;
    const auto discard = [this, kept = link.get()](const auto&... /*anything*/) {
      std::erase_if(idle, [kept](const auto& each) { return each.get() == kept; });
    };
    link->stream->resume();
    link->on_data = discard;
    link->on_end = discard;
    link->expiry = reactor.after_idling(kKeepIdle, discard);
    idle.push_back(std::move(link));
  }

  std::unique_ptr<Link> take() {
    if (idle.empty()) return nullptr;
    auto link = std::move(idle.back());
    idle.pop_back();
    link->expiry.reset();
    return link;
  }

  Reactor& reactor;
  ClientOptions options;
  std::vector<std::unique_ptr<Link>> idle;
};

namespace {

/// One request and its response. Its handle owns it, and so does each callback while it runs.
class Call : public std::enable_shared_from_this<Call> {
 public:
  Call(std::shared_ptr<Client::Pool> pool, Request request, ResponseHandlers handlers, bool streamed)
      : pool_(std::move(pool)), request_(std::move(request)), handlers_(std::move(handlers)), streamed_(streamed) {}

  Handle start(Duration limit) {
    const ClientOptions& options = pool_->options;
    if (!request_.headers.has("Host")) request_.headers.add("Host", join_host_port(options.host, options.port));
    if (!request_.body.empty() || !harmless())
      request_.headers.set("Content-Length", std::to_string(request_.body.size()));
    limit_ = pool_->reactor.after(limit, [this] { shared_from_this()->finish(Error{"context deadline exceeded"}); });
    if (handlers_.brake) {
      handlers_.brake->hold = [weak = weak_from_this()](bool held) {
        if (const auto self = weak.lock(); self && self->link_)
          held ? self->link_->stream->pause() : self->link_->stream->resume();
      };
    }
    link_ = pool_->take();
    reused_ = link_ != nullptr;
    if (reused_) {
      transmit();
    } else {
      connect();
    }
    return Handle([self = shared_from_this()] { self->abandon(); });
  }

 private:
  bool harmless() const { return request_.method == "GET" || request_.method == "HEAD"; }

  void connect() {
    const ClientOptions& options = pool_->options;
    const auto connected = [this](Result<Descriptor> socket) {
      const auto self = shared_from_this();
      if (!socket) return finish(socket.error());
      link_ = pool_->open(std::move(*socket));
      transmit();
    };
    if (!options.dial) {
      dial_ = dial_tcp(pool_->reactor, options.host, options.port, connected);
    } else if (auto socket = options.dial()) {
      const std::string name = "tcp " + join_host_port(options.host, options.port);
      dial_ = await_connection(pool_->reactor, std::move(*socket), name, connected);
    } else {
      dial_ = pool_->reactor.after(0s, [connected, error = socket.error()] { connected(error); });
    }
  }

  void transmit() {
    link_->on_data = [this](std::string_view bytes) { shared_from_this()->received(bytes); };
    link_->on_end = [this](const Result<>& how) { shared_from_this()->link_ended(how); };
    link_->stream->write(request_head(request_));
    link_->stream->write(request_.body);
  }

  void received(std::string_view bytes) {
    reused_ = false;
    incoming_ += bytes;
    while (true) {
      if (const auto taken = parser_->take(incoming_); !taken) return finish(Error{taken.error().message});
      if (!parser_->has_head()) return;
      if (parser_->message().status >= 200) break;
      parser_ = Parser::for_response(request_.method);
    }
    Message& message = parser_->message();
    if (!std::exchange(head_reported_, true)) {
      if (streamed_) limit_.reset();
      if (handlers_.on_head) handlers_.on_head({.status = message.status, .headers = std::move(message.headers)});
    }
    body_bytes_ += message.body.size();
    if (const std::size_t most = pool_->options.body_bytes; !streamed_ && body_bytes_ > most) {
      return finish(Error{fmt::format("the response is larger than {} bytes", most)});
    }
    if (!over_ && !message.body.empty() && handlers_.on_data) handlers_.on_data(std::exchange(message.body, {}));
    message.body.clear();
    if (over_ || !parser_->complete()) return;
    if (parser_->keep_alive() && incoming_.empty() && link_->stream->unsent() == 0) pool_->keep(std::move(link_));
    finish({});
  }

  void link_ended(const Result<>& how) {
    // The server may have closed a kept connection just as the request went out.
    if (std::exchange(reused_, false) && harmless()) {
      link_.reset();
      return connect();
    }
    if (!how) return finish(how);
    parser_->take_end();
    if (parser_->complete()) return finish({});
    finish(Error{parser_->has_head() ? "unexpected EOF" : "EOF: the server closed the connection without an answer"});
  }

  void finish(Result<> how) {
    if (over_) return;
    abandon();
    if (handlers_.on_end) handlers_.on_end(std::move(how));
  }

  void abandon() {
    over_ = true;
    link_.reset();
    dial_.reset();
    limit_.reset();
  }

  std::shared_ptr<Client::Pool> pool_;
  Request request_;
  ResponseHandlers handlers_;
  bool streamed_;
  std::unique_ptr<Parser> parser_ = Parser::for_response(request_.method);
  std::unique_ptr<Client::Pool::Link> link_;
  Handle dial_;
  Handle limit_;
  std::string incoming_;
  std::size_t body_bytes_ = 0;
  /// On a kept connection, until the first byte of the answer.
  bool reused_ = false;
  bool head_reported_ = false;
  bool over_ = false;
};

}  // namespace

Client::Client(Reactor& reactor, ClientOptions options)
    : pool_(std::make_shared<Pool>(Pool{.reactor = reactor, .options = std::move(options)})) {}

Client::~Client() = default;

Handle Client::send(Request request, Duration limit, std::function<void(Result<Response>)> done) {
  auto response = std::make_shared<Response>();
  ResponseHandlers handlers{
      .on_head = [response](Response head) { *response = std::move(head); },
      .on_data = [response](std::string_view bytes) { response->body += bytes; },
      .on_end = [response, done = std::move(done)](
                    const Result<>& how) { done(how ? Result<Response>(std::move(*response)) : how.error()); }};
  return std::make_shared<Call>(pool_, std::move(request), std::move(handlers), false)->start(limit);
}

Handle Client::stream(Request request, Duration limit, ResponseHandlers handlers) {
  return std::make_shared<Call>(pool_, std::move(request), std::move(handlers), true)->start(limit);
}

}  // namespace fauxlet::wire::http
