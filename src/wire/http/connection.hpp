#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "src/wire/http/server.hpp"
#include "src/wire/http/syntax.hpp"
#include "src/wire/http/websocket.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::wire::http {

class Connection;

struct Server::State {
  Reactor& reactor;
  ServerOptions options;
  Handler handler;
  std::unordered_set<std::shared_ptr<Connection>> connections;
  /// Of those, the ones that came beyond the limit, and are only there to be refused.
  std::size_t surplus = 0;
  Handle accepting;
  /// What was sent since the clients' backlogs were last added up, and the timer that does so next.
  std::size_t sent_since_look = 0;
  Handle next_look;

  /// Notes that more waits for some client.
  void note_sent(std::size_t bytes);
  void look_at_backlogs();
};

/// A server's side of one connection, which takes its requests one at a time. The server holds it until it closes.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(std::shared_ptr<Server::State> server, bool surplus);

  void start(Descriptor socket);
  /// At once, and telling nobody.
  void close();

  /// Whether the request of this number still waits for its answer, or for the rest of it.
  bool answers(std::uint64_t number) const;
  bool answer_begun() const { return phase_ != Phase::Answering; }

  std::size_t backlog() const { return stream_ ? stream_->unsent() : 0; }
  /// True if the backlog was marked, has not been cleared since, and is no shorter now.
  bool has_not_caught_up() const { return marked_backlog_ > 0 && backlog() >= marked_backlog_; }
  void mark_backlog(std::size_t bytes) { marked_backlog_ = bytes; }
  /// Closes it, and tells the exchange.
  void drop();

  // For an Exchange, while `answers` holds.
  void respond(Response response);
  void fail(int status, std::string message);
  void begin(int status, Headers headers);
  void upgrade(const Headers& acceptance, UpgradeHandlers handlers, bool to_websocket);
  void write(std::string_view bytes);
  void end();
  void abort();
  void on_closed(std::function<void()> callback) { listeners_->closed.push_back(std::move(callback)); }
  void on_drained(std::function<void()> callback);
  std::size_t unsent() const { return stream_->unsent(); }
  void hold_input(bool held) { held ? stream_->pause() : stream_->resume(); }

 private:
  enum class Phase : std::uint8_t { Idle, Head, Body, Answering, Streaming, Upgraded, Sending, Lingering, Closed };

  struct Listeners {
    std::vector<std::function<void()>> closed;
    std::function<void()> drained;
    UpgradeHandlers upgraded;
  };

  void received(std::string_view bytes);
  void peer_ended(bool cleanly);
  void drained();
  void time_passed();

  void read_request();
  bool take_head();
  void dispatch();
  void read_upgraded();
  void refuse(int status, std::string message);
  void send(std::string_view bytes);
  void send_head(int status, Headers headers);
  bool fell_behind(std::size_t more);
  void finish_answer(bool complete);
  void allow(Duration time);
  void watch_progress();

  std::shared_ptr<Server::State> server_;
  const Limits& limits_;
  bool surplus_;
  std::optional<Stream> stream_;
  tls::Session* session_ = nullptr;
  std::string remote_address_;
  std::string incoming_;
  bool peer_ended_ = false;

  Phase phase_ = Phase::Head;
  std::uint64_t number_ = 0;
  std::unique_ptr<Parser> parser_;
  std::optional<websocket::Reader> frames_;
  std::shared_ptr<Listeners> listeners_ = std::make_shared<Listeners>();
  bool keep_alive_ = false;
  bool chunked_ = true;
  bool head_only_ = false;
  /// The writer of this answer waits for the client.
  bool paced_ = false;

  /// The timer may be set for earlier, so that most requests need not touch it.
  /// Both are by the reactor's clock.
  Duration deadline_{};
  Duration timer_due_{};
  Handle timer_;

  std::size_t written_ = 0;
  std::size_t taken_at_last_look_ = 0;
  std::size_t marked_backlog_ = 0;
  std::size_t burst_ = 0;
  std::size_t largest_burst_ = 0;
};

/// The handler's view of the connection's request of this number.
std::shared_ptr<Exchange> make_exchange(std::weak_ptr<Connection> connection, std::uint64_t number, Request request);

}  // namespace fauxlet::wire::http
