#include "src/wire/kube/api_connection.hpp"

#include <fmt/format.h>

#include <utility>

#include "fauxlet/core/future.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "src/wire/io/real_files.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/kube/rest.hpp"

namespace fauxlet::wire {

namespace {

/// A little more than the API server gives a request, so that its own answer comes first.
constexpr Duration kRequestTime = 65s;
constexpr int kMostRepeats = 10;

}  // namespace

ApiConnection::ApiConnection(Reactor& reactor, Executor& executor, ApiAccess access, std::shared_ptr<tls::Context> tls,
                             std::string name)
    : executor_(executor),
      access_(std::move(access)),
      name_(std::move(name)),
      client_(reactor, {.host = access_.server.host, .port = access_.server.port, .tls = std::move(tls)}) {
  while (access_.server.target.ends_with('/')) access_.server.target.pop_back();
}

Task<Result<http::Response>> ApiConnection::send(http::Request request) {
  for (int repeats = 0;; ++repeats) {
    Result<http::Response> response = co_await send_once(request);
    if (!response) {
      const std::string server = join_host_port(access_.server.host, access_.server.port);
      co_return Error{fmt::format("{} {}://{}{}{}: {}", request.method, access_.server.scheme, server,
                                  access_.server.target, request.target, response.error().message)};
    }
    const std::optional<Duration> delay = retry_delay(*response);
    if (!delay || repeats == kMostRepeats) co_return response;
    // Spread out, so that those who were refused together do not come back together.
    const Duration spread = executor_.random().between(*delay, *delay * 5 / 4);
    co_await sleep(executor_, spread, Wait::Retry);
  }
}

Task<Result<http::Response>> ApiConnection::send_once(http::Request request) {
  const Promise<Result<http::Response>> answered(executor_);
  const Handle call = client_.send(signed_copy(std::move(request)), kRequestTime,
                                   [answered](Result<http::Response> answer) { answered.set(std::move(answer)); });
  co_return co_await answered.future();
}

Handle ApiConnection::stream(http::Request request, http::ResponseHandlers handlers) {
  return client_.stream(signed_copy(std::move(request)), kRequestTime, std::move(handlers));
}

http::Request ApiConnection::signed_copy(http::Request request) {
  if (!access_.token_file.empty()) {
    const std::string renewed = RealFiles().read(access_.token_file).value_or("");
    if (!trim(renewed).empty()) access_.token = trim(renewed);
  }
  request.target.insert(0, access_.server.target);
  request.headers.add("Accept", "application/json");
  request.headers.add("User-Agent", name_);
  if (!access_.token.empty()) request.headers.add("Authorization", "Bearer " + access_.token);
  for (const auto& [name, value] : access_.impersonation) request.headers.add(name, value);
  return request;
}

}  // namespace fauxlet::wire
