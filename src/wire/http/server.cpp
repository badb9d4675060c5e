#include "src/wire/http/server.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "src/wire/http/connection.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::wire::http {

namespace {

/// So many clients can wait for their 429; further ones are closed without a word.
constexpr std::size_t kMostSurplus = 128;

class ServedExchange final : public Exchange {
 public:
  ServedExchange(std::weak_ptr<Connection> connection, std::uint64_t number, Request request)
      : connection_(std::move(connection)), number_(number), request_(std::move(request)) {}
  ServedExchange(const ServedExchange&) = delete;
  ServedExchange& operator=(const ServedExchange&) = delete;
  ~ServedExchange() override {
    if (const auto connection = unanswered()) connection->fail(500, "the request was dropped without an answer");
    if (const auto connection = begun()) connection->end();
  }

  const Request& request() const override { return request_; }
  bool open() const override { return live() != nullptr; }
  bool wants_websocket() const override { return websocket::is_asked_for(request_); }

  void respond(Response response) override {
    if (const auto connection = unanswered()) connection->respond(std::move(response));
  }
  void begin(int status, Headers headers) override {
    if (const auto connection = unanswered()) connection->begin(status, std::move(headers));
  }
  void accept_websocket(std::string protocol, UpgradeHandlers handlers) override {
    const auto connection = unanswered();
    if (!connection) return;
    if (!wants_websocket()) return connection->fail(400, "the request does not ask for a WebSocket");
    connection->upgrade(websocket::acceptance(request_, std::move(protocol)), std::move(handlers), true);
  }
  void accept_upgrade(Headers headers, UpgradeHandlers handlers) override {
    headers.set("Connection", "Upgrade");
    if (const auto connection = unanswered()) connection->upgrade(headers, std::move(handlers), false);
  }
  std::size_t unsent() const override {
    const auto connection = live();
    return connection ? connection->unsent() : 0;
  }
  void on_drained(std::function<void()> callback) override {
    if (const auto connection = live()) connection->on_drained(std::move(callback));
  }
  void hold_input(bool held) override {
    if (const auto connection = begun()) connection->hold_input(held);
  }
  void write(std::string_view bytes) override {
    if (const auto connection = begun()) connection->write(bytes);
  }
  void end() override {
    if (const auto connection = begun()) connection->end();
  }
  void abort() override {
    if (const auto connection = live()) connection->abort();
  }
  void on_closed(std::function<void()> callback) override {
    if (const auto connection = live()) connection->on_closed(std::move(callback));
  }

 private:
  std::shared_ptr<Connection> live() const {
    auto connection = connection_.lock();
    return connection && connection->answers(number_) ? connection : nullptr;
  }
  std::shared_ptr<Connection> unanswered() const {
    auto connection = live();
    return connection && !connection->answer_begun() ? connection : nullptr;
  }
  std::shared_ptr<Connection> begun() const {
    auto connection = live();
    return connection && connection->answer_begun() ? connection : nullptr;
  }

  std::weak_ptr<Connection> connection_;
  std::uint64_t number_;
  Request request_;
};

void admit(const std::shared_ptr<Server::State>& server, Descriptor socket) {
  const bool surplus = server->connections.size() - server->surplus >= server->options.limits.connections;
  if (surplus && server->surplus >= kMostSurplus) return;
  if (surplus) ++server->surplus;
  const auto connection = std::make_shared<Connection>(server, surplus);
  server->connections.insert(connection);
  connection->start(std::move(socket));
}

}  // namespace

std::shared_ptr<Exchange> make_exchange(std::weak_ptr<Connection> connection, std::uint64_t number, Request request) {
  return std::make_shared<ServedExchange>(std::move(connection), number, std::move(request));
}

// A look costs a step for each connection, so there is none until a good part of the limit has been sent.
void Server::State::note_sent(std::size_t bytes) {
  sent_since_look += bytes;
  if (next_look || sent_since_look < options.limits.unsent_bytes_in_all / 4) return;
  next_look = reactor.after(0s, [this] { look_at_backlogs(); });
}

void Server::State::look_at_backlogs() {
  const Limits& limits = options.limits;
  std::vector<std::shared_ptr<Connection>> by_backlog(connections.begin(), connections.end());
  std::ranges::sort(by_backlog, std::greater<>(), &Connection::backlog);
  std::size_t total = 0;
  std::size_t stalled = 0;
  for (const auto& connection : by_backlog) {
    total += connection->backlog();
    if (connection->has_not_caught_up()) stalled += connection->backlog();
  }
  for (const auto& connection : by_backlog) {
    if (stalled <= limits.unsent_bytes_in_all || !connection->has_not_caught_up()) continue;
    stalled -= connection->backlog();
    connection->drop();
  }

  // Marks are kept from half the limit on, so that a client which has stalled is known by the time that it matters.
  const bool watchful = total > limits.unsent_bytes_in_all / 2;
  for (const auto& connection : by_backlog) connection->mark_backlog(watchful ? connection->backlog() : 0);
  sent_since_look = 0;
  next_look = watchful ? reactor.after(limits.catching_up_time, [this] { look_at_backlogs(); }) : Handle();
}

Server::Server(Reactor& reactor, Descriptor listener, ServerOptions options, Handler handler)
    : port_(local_port(listener.get())),
      state_(std::make_shared<State>(
          State{.reactor = reactor, .options = std::move(options), .handler = std::move(handler)})) {
  // A quarter of the descriptors stays for the rest of the process.
  std::size_t& connections = state_->options.limits.connections;
  connections = std::min(connections, raise_descriptor_limit() / 4 * 3);
  state_->accepting =
      accept_connections(reactor, std::move(listener), [this](Descriptor socket) { admit(state_, std::move(socket)); });
}

Server::~Server() {
  state_->accepting.reset();
  state_->next_look.reset();
  for (const auto& connection : std::exchange(state_->connections, {})) connection->close();
}

std::size_t Server::connections() const { return state_->connections.size(); }

void Server::use_tls(std::shared_ptr<tls::Context> tls) { state_->options.tls = std::move(tls); }

}  // namespace fauxlet::wire::http
