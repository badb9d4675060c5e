// Puts load on an API server on loopback, at so little cost of its own that the server is what is measured.
//
//   api_load KUBECONFIG ready                            waits for the file and /readyz; prints the time in µs
//   api_load KUBECONFIG create SECONDS                   prints the pods created a second
//   api_load KUBECONFIG watch SECONDS WATCHERS WRITERS   fails unless each watcher sees each write, in order

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "fauxlet/core/text.hpp"
#include "src/wire/http/client.hpp"
#include "src/wire/kube/api_access.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kCreators = 16;

class Api {
 public:
  explicit Api(const std::string& kubeconfig) : access_(must(read_kubeconfig(RealFiles(), kubeconfig, ""))) {
    if (access_.server.host != "127.0.0.1") throw std::runtime_error("load is only for a server at 127.0.0.1");
    client.emplace(reactor, http::ClientOptions{.host = access_.server.host,
                                                .port = access_.server.port,
                                                .tls = must(tls::Context::for_client(access_.tls, access_.server.host)),
                                                .idle_connections = 64});
  }

  http::Request request(std::string method, std::string target, std::string body = "") const {
    const char* type = method == "PATCH" ? "application/merge-patch+json" : "application/json";
    return {.method = std::move(method),
            .target = std::move(target),
            .headers = {{"Authorization", "Bearer " + access_.token}, {"Content-Type", type}},
            .body = std::move(body)};
  }

  Result<http::Response> call(http::Request message) {
    std::optional<Result<http::Response>> answer;
    const Handle sent =
        client->send(std::move(message), kPatience, [&](Result<http::Response> got) { answer = std::move(got); });
    while (!answer) reactor.poll(kPatience);
    return *std::move(answer);
  }

  /// Keeps this many requests under way, each lane sending its next when it has its answer.
  void keep_sending(std::size_t lanes, Duration length, const std::function<http::Request(std::size_t lane)>& next,
                    const std::function<void(const std::string& body)>& answered) {
    const auto end = Clock::now() + length;
    std::vector<Handle> calls(lanes);
    std::size_t busy = lanes;
    const std::function<void(std::size_t)> send = [&](std::size_t lane) {
      calls[lane] = client->send(next(lane), kPatience, [&, lane](const Result<http::Response>& answer) {
        answered(body_of(answer));
        if (Clock::now() < end) return send(lane);
        --busy;
      });
    };
    for (std::size_t lane = 0; lane < lanes; ++lane) send(lane);
    while (busy > 0) reactor.poll(kPatience);
  }

  static const std::string& body_of(const Result<http::Response>& answer) {
    if (!answer) throw std::runtime_error(answer.error().message);
    if (answer->status >= 300) throw std::runtime_error(answer->body);
    return answer->body;
  }

  Reactor reactor;
  std::optional<http::Client> client;

 private:
  ApiAccess access_;
};

std::int64_t version_in(std::string_view json) {
  constexpr std::string_view kKey = R"("resourceVersion":")";
  const std::size_t key = json.find(kKey);
  if (key == std::string_view::npos) throw std::runtime_error(fmt::format("no resourceVersion in {}", json));
  json.remove_prefix(key + kKey.size());
  return parse_integer(json.substr(0, json.find('"'))).value();
}

void await_ready(const std::string& kubeconfig) {
  const auto deadline = Clock::now() + 2 * kPatience;
  const auto pause = [&](Duration length) {
    if (Clock::now() > deadline) throw std::runtime_error("the server does not become ready");
    std::this_thread::sleep_for(length);
  };
  // OpenSSL's own start is not the server's.
  must(tls::make_authority("warm-up"));
  while (!std::filesystem::exists(kubeconfig)) pause(500us);
  Api api(kubeconfig);
  while (api.call(api.request("GET", "/readyz")).value_or({.status = 0}).status != 200) pause(20ms);
  fmt::print("{}\n", std::chrono::system_clock::now().time_since_epoch() / 1us);
}

void create_pods(Api& api, Duration length) {
  // An API server alone makes no service account. No scheduler takes these pods, since that server has none.
  Api::body_of(
      api.call(api.request("POST", "/api/v1/namespaces/default/serviceaccounts", R"({"metadata":{"name":"load"}})")));
  std::size_t sent = 0;
  const auto next = [&](std::size_t /*lane*/) {
    return api.request("POST", "/api/v1/namespaces/default/pods",
                       fmt::format(R"({{"apiVersion":"v1","kind":"Pod","metadata":{{"name":"load-{}","labels":)"
                                   R"({{"app":"load"}}}},"spec":{{"schedulerName":"none","serviceAccountName":"load",)"
                                   R"("containers":[{{"name":"main","image":"example.com/app:1"}}]}}}})",
                                   sent++));
  };
  const auto began = Clock::now();
  api.keep_sending(kCreators, length, next, [](const std::string& /*body*/) {});
  fmt::print("{:.0f}\n", static_cast<double>(sent) / std::chrono::duration<double>(Clock::now() - began).count());
}

/// A sequence of versions, in a few bytes.
struct Sequence {
  std::size_t count = 0;
  std::uint64_t digest = 0;

  void add(std::int64_t version) {
    ++count;
    digest = digest * 1'000'003 + static_cast<std::uint64_t>(version);
  }
  bool operator==(const Sequence&) const = default;
};

struct Watcher {
  void hear(std::string_view bytes) {
    for (std::size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      if (!unfinished.empty()) unfinished += bytes.substr(0, end);
      last = version_in(unfinished.empty() ? bytes.substr(0, end) : unfinished);
      seen.add(last);
      unfinished.clear();
      bytes.remove_prefix(end + 1);
    }
    unfinished += bytes;
  }

  Handle call;
  std::string unfinished;
  Sequence seen;
  std::int64_t last = 0;
};

void watch_writes(Api& api, Duration length, std::size_t watcher_count, std::size_t writers) {
  const std::string path = "/api/v1/namespaces/default/configmaps";
  std::int64_t start = 0;
  for (std::size_t writer = 0; writer < writers; ++writer) {
    const std::string map = fmt::format(R"({{"metadata":{{"name":"load-{}","labels":{{"app":"load"}}}}}})", writer);
    start = version_in(Api::body_of(api.call(api.request("POST", path, map))));
  }

  std::vector<Watcher> watchers(watcher_count);
  for (Watcher& watcher : watchers) {
    bool open = false;
    const std::string target = fmt::format("{}?watch=true&labelSelector=app%3Dload&resourceVersion={}", path, start);
    watcher.call = api.client->stream(
        api.request("GET", target), kPatience,
        {.on_head = [&open](const http::Response& head) { open = head.status == 200; },
         .on_data = [&watcher](std::string_view bytes) { watcher.hear(bytes); },
         .on_end = [](const Result<>& how) { throw std::runtime_error("a watch ended: " + outcome(how)); }});
    await(api.reactor, [&open] { return open; });
  }

  std::size_t sent = 0;
  std::vector<std::int64_t> versions;
  const auto next = [&](std::size_t writer) {
    return api.request("PATCH", fmt::format("{}/load-{}", path, writer),
                       fmt::format(R"({{"data":{{"n":"{}"}}}})", ++sent));
  };
  api.keep_sending(writers, length, next, [&](const std::string& body) { versions.push_back(version_in(body)); });
  std::ranges::sort(versions);
  Sequence written;
  for (const std::int64_t version : versions) written.add(version);

  for (const Watcher& watcher : watchers) {
    api.reactor.poll_until([&] { return watcher.last >= versions.back(); }, kPatience);
    if (watcher.seen == written) continue;
    throw std::runtime_error(
        fmt::format("a watcher saw {} events for {} writes, or not in their order", watcher.seen.count, written.count));
  }
  fmt::print("{} writes reached each of {} watchers, all in order\n", written.count, watchers.size());
}

int run(const std::vector<std::string>& words) {
  const auto number = [&](std::size_t index) {
    const std::int64_t value = parse_integer(words[index]).value_or(0);
    if (value <= 0) throw std::runtime_error(quote(words[index]) + " is no positive number");
    return static_cast<std::size_t>(value);
  };
  raise_descriptor_limit();
  if (words.size() == 2 && words[1] == "ready") {
    await_ready(words[0]);
  } else if (words.size() == 3 && words[1] == "create") {
    Api api(words[0]);
    create_pods(api, std::chrono::seconds(number(2)));
  } else if (words.size() == 5 && words[1] == "watch") {
    Api api(words[0]);
    watch_writes(api, std::chrono::seconds(number(2)), number(3), number(4));
  } else {
    throw std::runtime_error("usage: api_load KUBECONFIG (ready | create SECONDS | watch SECONDS WATCHERS WRITERS)");
  }
  return 0;
}

}  // namespace
}  // namespace fauxlet::wire

int main(int argc, char** argv) {
  try {
    return fauxlet::wire::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "api_load: {}\n", error.what());
    return 1;
  }
}
