#include "src/wire/http/connection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::wire::http {

namespace {

/// Closing with bytes unread resets the connection, and can take the answer with it. So what a refused client still
/// sends is read and thrown away for this long.
constexpr Duration kLingerTime = 5s;
/// A client that has ended its side has probably left, but may be waiting for its answer.
constexpr Duration kHalfClosedTime = 2s;
constexpr std::string_view kNormalClosure = "\x03\xe8";
constexpr std::string_view kProtocolError = "\x03\xea";

bool has_no_body(int status) { return status < 200 || status == 204 || status == 304; }

}  // namespace

Connection::Connection(std::shared_ptr<Server::State> server, bool surplus)
    : server_(std::move(server)), limits_(server_->options.limits), surplus_(surplus) {}

void Connection::start(Descriptor socket) {
  remote_address_ = peer_address(socket.get());
  auto session = server_->options.tls ? server_->options.tls->open(socket.get()) : nullptr;
  session_ = session.get();
  Stream::Handlers handlers{.on_data = [this](std::string_view bytes) { shared_from_this()->received(bytes); },
                            .on_end = [this](const Result<>& how) { shared_from_this()->peer_ended(how.ok()); },
                            .on_drained = [this] { shared_from_this()->drained(); }};
  stream_.emplace(server_->reactor, std::move(socket), std::move(handlers), std::move(session));
  allow(limits_.header_time);
}

void Connection::close() {
  if (std::exchange(phase_, Phase::Closed) == Phase::Closed) return;
  stream_.reset();
  timer_.reset();
  if (surplus_) --server_->surplus;
  server_->connections.erase(shared_from_this());
}

bool Connection::answers(std::uint64_t number) const {
  return number == number_ && (phase_ == Phase::Answering || phase_ == Phase::Streaming || phase_ == Phase::Upgraded);
}

void Connection::received(std::string_view bytes) {
  if (phase_ == Phase::Lingering || (phase_ == Phase::Sending && !keep_alive_)) return;
  incoming_ += bytes;
  if (phase_ == Phase::Upgraded) return read_upgraded();
  if (phase_ <= Phase::Body) return read_request();
  if (incoming_.size() > limits_.header_bytes) stream_->pause();
}

void Connection::peer_ended(bool cleanly) {
  peer_ended_ = true;
  if (cleanly && phase_ == Phase::Answering) return allow(kHalfClosedTime);
  if (!cleanly || phase_ != Phase::Sending) drop();
}

void Connection::on_drained(std::function<void()> callback) {
  paced_ = true;
  listeners_->drained = std::move(callback);
}

void Connection::drained() {
  marked_backlog_ = 0;
  if (const auto listeners = listeners_; listeners->drained) return listeners->drained();
  if (phase_ != Phase::Sending) return;
  stream_->resume();
  if (keep_alive_) {
    phase_ = Phase::Idle;
    allow(limits_.idle_time);
    if (!incoming_.empty()) read_request();
  } else {
    phase_ = Phase::Lingering;
    stream_->end();
    // A slow client may still have much to read, which a reset would take from it.
    allow(paced_ ? limits_.idle_time : kLingerTime);
  }
  if (peer_ended_ && phase_ != Phase::Closed) peer_ended(true);
}

void Connection::time_passed() {
  timer_.reset();
  if (server_->reactor.now() < deadline_) return allow(deadline_ - server_->reactor.now());
  if (phase_ == Phase::Head && parser_) {
    return refuse(408, fmt::format("the request's headers took over {}", format_duration(limits_.header_time)));
  }
  if (phase_ == Phase::Body) {
    return refuse(408, fmt::format("the request's body took over {}", format_duration(limits_.body_time)));
  }
  const bool in_answer = phase_ >= Phase::Answering && phase_ <= Phase::Sending;
  const bool stalled = !paced_ && stream_->unsent() > 0 && written_ - stream_->unsent() == taken_at_last_look_;
  if (!in_answer || stalled || (peer_ended_ && phase_ != Phase::Sending)) return drop();
  if (stream_->unsent() > 0) watch_progress();
}

void Connection::read_request() {
  if (phase_ == Phase::Idle) {
    phase_ = Phase::Head;
    allow(limits_.header_time);
  }
  if (!parser_) parser_ = Parser::for_request(limits_.header_bytes, limits_.body_bytes);
  if (const auto taken = parser_->take(incoming_); !taken) return refuse(taken.error().status, taken.error().message);
  if (phase_ == Phase::Head && (!parser_->has_head() || !take_head())) return;
  if (parser_->complete()) dispatch();
}

bool Connection::take_head() {
  const Message& message = parser_->message();
  head_only_ = message.method == "HEAD";
  chunked_ = !message.old_version;
  if (surplus_) {
    refuse(429, fmt::format("too many connections: limit is {}", limits_.connections));
    return false;
  }
  phase_ = Phase::Body;
  if (parser_->complete()) return true;
  allow(limits_.body_time);
  if (to_lower(message.headers.get("Expect")) == "100-continue") send(response_head(100, {}));
  return true;
}

void Connection::dispatch() {
  keep_alive_ = parser_->keep_alive() && chunked_;
  Message& message = parser_->message();
  Request request{.method = std::move(message.method),
                  .target = std::move(message.target),
                  .headers = std::move(message.headers),
                  .body = std::move(message.body),
                  .client = session_ != nullptr ? session_->peer() : std::nullopt,
                  .remote_address = remote_address_};
  parser_.reset();
  paced_ = false;
  phase_ = Phase::Answering;
  server_->handler(make_exchange(weak_from_this(), ++number_, std::move(request)));
}

void Connection::read_upgraded() {
  const auto listeners = listeners_;
  if (phase_ == Phase::Upgraded && !frames_ && !incoming_.empty() && listeners->upgraded.on_message)
    listeners->upgraded.on_message(std::exchange(incoming_, {}));
  while (phase_ == Phase::Upgraded && frames_) {
    const auto next = frames_->next(incoming_);
    if (next && !*next) return;
    const websocket::Frame frame = next.value_or(std::nullopt).value_or(websocket::Frame{websocket::Opcode::Close});
    if (frame.opcode == websocket::Opcode::Close) {
      send(websocket::encode(websocket::Opcode::Close, next ? kNormalClosure : kProtocolError));
      finish_answer(false);
    } else if (frame.opcode == websocket::Opcode::Ping) {
      if (!fell_behind(frame.payload.size())) send(websocket::encode(websocket::Opcode::Pong, frame.payload));
    } else if (frame.opcode != websocket::Opcode::Pong && listeners->upgraded.on_message) {
      listeners->upgraded.on_message(frame.payload);
    }
  }
}

void Connection::refuse(int status, std::string message) {
  keep_alive_ = false;
  parser_.reset();
  fail(status, std::move(message));
}

void Connection::fail(int status, std::string message) {
  const auto& word = server_->options.refusal;
  Response response = word ? word(status, std::move(message))
                           : Response{status, {{"Content-Type", "text/plain; charset=utf-8"}}, message + "\n"};
  if (status == 429) response.headers.set("Retry-After", "1");
  respond(std::move(response));
}

void Connection::respond(Response response) {
  if (!has_no_body(response.status)) response.headers.set("Content-Length", std::to_string(response.body.size()));
  send_head(response.status, std::move(response.headers));
  if (!head_only_ && !has_no_body(response.status)) send(response.body);
  finish_answer(true);
}

void Connection::begin(int status, Headers headers) {
  const bool bodiless = head_only_ || has_no_body(status);
  if (chunked_ && !bodiless) headers.set("Transfer-Encoding", "chunked");
  send_head(status, std::move(headers));
  phase_ = Phase::Streaming;
  if (bodiless) return finish_answer(false);
  largest_burst_ = 0;
  if (!peer_ended_) watch_progress();
}

void Connection::upgrade(const Headers& acceptance, UpgradeHandlers handlers, bool to_websocket) {
  send(response_head(101, acceptance));
  phase_ = Phase::Upgraded;
  keep_alive_ = false;
  if (to_websocket) frames_.emplace(limits_.body_bytes);
  listeners_->upgraded = std::move(handlers);
  stream_->resume();
  if (!peer_ended_) watch_progress();
  server_->reactor.post([weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->read_upgraded();
  });
}

void Connection::write(std::string_view bytes) {
  // An empty chunk would end the body.
  if ((bytes.empty() && !frames_) || fell_behind(bytes.size())) return;
  if (frames_) return send(websocket::encode(websocket::Opcode::Binary, bytes));
  if (phase_ == Phase::Upgraded) return send(bytes);
  if (chunked_) send(fmt::format("{:x}\r\n", bytes.size()));
  send(bytes);
  if (chunked_) send("\r\n");
}

void Connection::end() {
  if (frames_) {
    send(websocket::encode(websocket::Opcode::Close, kNormalClosure));
  } else {
    send(chunked_ && phase_ != Phase::Upgraded ? "0\r\n\r\n" : "");
  }
  finish_answer(true);
}

void Connection::abort() {
  stream_->flush();
  finish_answer(true);
  close();
}

void Connection::send(std::string_view bytes) {
  stream_->write(bytes);
  written_ += bytes.size();
  server_->note_sent(bytes.size());
}

void Connection::send_head(int status, Headers headers) {
  if (!keep_alive_) headers.set("Connection", "close");
  send(response_head(status, headers));
}

/// Drops the client if it has. What one turn wrote is not held against it, since it had no chance to read that.
bool Connection::fell_behind(std::size_t more) {
  if (burst_ == 0) {
    if (stream_->unsent() > limits_.unsent_bytes + largest_burst_) {
      drop();
      return true;
    }
    if (!peer_ended_ && (stream_->unsent() == 0 || !timer_)) watch_progress();
    server_->reactor.post([weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->burst_ = 0;
    });
  }
  burst_ += more + 1;
  largest_burst_ = std::max(largest_burst_, burst_);
  return false;
}

/// The listeners go in a later turn: they may hold the exchange that is calling.
void Connection::finish_answer(bool complete) {
  phase_ = Phase::Sending;
  watch_progress();
  if (listeners_->closed.empty() && !listeners_->drained && !listeners_->upgraded.on_message) return;
  server_->reactor.post([listeners = std::exchange(listeners_, std::make_shared<Listeners>()), complete,
                         server = std::weak_ptr(server_)] {
    for (const auto& callback : listeners->closed) {
      const auto state = server.lock();
      if (!complete && state && state->accepting) callback();
    }
  });
}

void Connection::drop() {
  if (answers(number_)) finish_answer(false);
  close();
}

void Connection::allow(Duration time) {
  deadline_ = server_->reactor.now() + time;
  if (timer_ && timer_due_ <= deadline_) return;
  timer_due_ = deadline_;
  timer_ = server_->reactor.after_idling(time, [this] { shared_from_this()->time_passed(); });
}

void Connection::watch_progress() {
  taken_at_last_look_ = written_ - stream_->unsent();
  allow(limits_.stall_time);
}

}  // namespace fauxlet::wire::http
