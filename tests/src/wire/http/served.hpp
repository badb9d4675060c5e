#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "src/wire/http/client.hpp"
#include "src/wire/http/server.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire::http {

/// A server on loopback. It echoes what is sent to /echo, and leaves every other request to the test.
struct Served : testing::Test {
  int serve(ServerOptions options = {}) {
    server.emplace(reactor, must(listen_tcp("127.0.0.1", 0)), std::move(options), [this](auto exchange) {
      if (exchange->request().target != "/echo") return waiting.push_back(std::move(exchange));
      exchange->respond({200, {{"X-From", exchange->request().remote_address}}, exchange->request().body});
    });
    return server->port();
  }

  std::shared_ptr<Exchange> next_exchange() {
    await(reactor, [&] { return !waiting.empty(); });
    auto exchange = std::move(waiting.front());
    waiting.pop_front();
    return exchange;
  }

  Result<Response> call(Client& client, Request request, Duration limit = kPatience) {
    std::optional<Result<Response>> answer;
    const Handle wait = client.send(std::move(request), limit, [&](auto response) { answer = std::move(response); });
    await(reactor, [&] { return answer.has_value(); });
    return std::move(answer).value();
  }

  Reactor reactor;
  std::optional<Server> server;
  std::deque<std::shared_ptr<Exchange>> waiting;
};

}  // namespace fauxlet::wire::http
