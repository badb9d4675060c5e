#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/front.hpp"
#include "fauxlet/core/json_text.hpp"
#include "src/wire/http/server.hpp"
#include "tests/fakes/apiserver/test_server.hpp"

namespace fauxlet::fakes::apiserver {

/// Keeps what the front answers, in place of a connection.
class KeptExchange final : public wire::http::Exchange {
 public:
  explicit KeptExchange(wire::http::Request request) : request_(std::move(request)) {}

  const wire::http::Request& request() const override { return request_; }
  bool open() const override { return !ended; }
  bool wants_websocket() const override { return request_.headers.get("Upgrade") == "websocket"; }
  void on_closed(std::function<void()> callback) override { listeners_.push_back(std::move(callback)); }

  void respond(wire::http::Response whole) override {
    response = std::move(whole);
    end();
  }
  void begin(int status, wire::http::Headers headers) override { response = {status, std::move(headers), ""}; }
  void accept_websocket(std::string protocol, wire::http::UpgradeHandlers handlers) override {
    begin(101, {{"Sec-WebSocket-Protocol", std::move(protocol)}});
    websocket = std::move(handlers);
  }
  void accept_upgrade(wire::http::Headers headers, wire::http::UpgradeHandlers handlers) override {
    begin(101, std::move(headers));
    websocket = std::move(handlers);
  }
  std::size_t unsent() const override { return 0; }
  void on_drained(std::function<void()> /*callback*/) override {}
  void hold_input(bool /*held*/) override {}
  void write(std::string_view bytes) override {
    if (ended) return;
    response.body += bytes;
    pieces.emplace_back(bytes);
  }
  void end() override { ended = true; }
  void abort() override { ended = aborted = true; }

  /// The client leaves.
  void leave() {
    ended = true;
    websocket = {};
    for (const auto& listener : std::exchange(listeners_, {})) listener();
  }

  Json json() const { return parse_json(response.body).value_or(Json()); }

  wire::http::Response response{.status = 0};
  std::vector<std::string> pieces;
  wire::http::UpgradeHandlers websocket;
  bool ended = false;
  bool aborted = false;

 private:
  wire::http::Request request_;
  std::vector<std::function<void()>> listeners_;
};

/// A server with its front, in virtual time.
class TestFront {
 public:
  explicit TestFront(Features features = Features()) : server(features) {}
  TestFront(const TestFront&) = delete;
  TestFront& operator=(const TestFront&) = delete;
  ~TestFront() {
    for (const auto& exchange : exchanges_) exchange->leave();
    server.loop.shut_down();
  }

  /// Returns once the answer has begun. Without an Authorization header, the request is the admin's.
  KeptExchange& send(wire::http::Request request) {
    if (!request.headers.has("Authorization")) request.headers.add("Authorization", "Bearer " + front.tokens().admin());
    const auto exchange = exchanges_.emplace_back(std::make_shared<KeptExchange>(std::move(request)));
    front.handle(exchange);
    while (exchange->response.status == 0 && !exchange->ended && server.loop.step()) {
    }
    return *exchange;
  }

  TestServer server;
  http::Front front{server.api};

 private:
  std::vector<std::shared_ptr<KeptExchange>> exchanges_;
};

}  // namespace fauxlet::fakes::apiserver
