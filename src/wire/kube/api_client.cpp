#include "src/wire/kube/api_client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "src/wire/kube/api_connection.hpp"
#include "src/wire/kube/rest.hpp"
#include "src/wire/kube/resuming_watch.hpp"

namespace fauxlet::wire {

namespace {

constexpr std::size_t kMostWarningsKept = 256;

/// Each group's preferred version comes before its others.
std::vector<std::string> group_versions(const Json& groups) {
  std::vector<std::string> versions = {"v1"};
  for (const Json& group : groups["groups"].items()) {
    const Json& preferred = group["preferredVersion"]["groupVersion"];
    if (!preferred.empty()) versions.push_back(preferred.str());
    for (const Json& version : group["versions"].items()) {
      if (version["groupVersion"] != preferred) versions.push_back(version["groupVersion"].str());
    }
  }
  return versions;
}

void add_resources(std::vector<kube::Resource>& resources, const std::string& group_version, const Json& listed) {
  const std::size_t slash = group_version.find('/');
  const bool core = slash == std::string::npos;
  for (const Json& entry : listed["resources"].items()) {
    const Json& verbs = entry["verbs"];
    const kube::Resource resource{.group = core ? "" : group_version.substr(0, slash),
                                  .version = core ? group_version : group_version.substr(slash + 1),
                                  .plural = entry["name"].str(),
                                  .kind = entry["kind"].str(),
                                  .namespaced = entry["namespaced"].boolean()};
    const bool usable = verbs.contains("list") && verbs.contains("watch") && verbs.contains("delete");
    if (usable && std::ranges::find(resources, resource) == resources.end()) resources.push_back(resource);
  }
}

class ApiClient final : public kube::Client {
 public:
  ApiClient(Reactor& reactor, Executor& executor, ApiAccess access, std::shared_ptr<tls::Context> tls, std::string name)
      : executor_(executor),
        name_(name),
        connection_(reactor, executor, std::move(access), std::move(tls), std::move(name)) {}

  Task<kube::ApiResult<kube::Response>> send(kube::Request request) override {
    if (request.field_manager.empty()) request.field_manager = name_;
    kube::ApiResult<http::Request> encoded = encode_request(request);
    if (!encoded) co_return encoded.error();
    co_return co_await exchange(std::move(*encoded), request.managed_fields);
  }

  Subscription watch(kube::Request request, kube::WatchHandler handler) override {
    Subscription subscription = Subscription::open();
    watches_.emplace_back(connection_, executor_, std::move(request), subscription.token(), std::move(handler));
    close_unwanted_watches();
    return subscription;
  }

  Task<kube::ApiResult<kube::Discovery>> discover() override {
    const kube::ApiResult<kube::Response> version = co_await fetch("/version");
    if (!version) co_return version.error();
    // Some distributions write "34+".
    const std::string& minor = version->body["minor"].str();
    const auto minor_version = parse_integer(minor.substr(0, minor.find('+')));
    if (!minor_version) co_return kube::ApiError{.message = "the server has the minor version " + quote(minor)};
    const kube::ApiResult<kube::Response> groups = co_await fetch("/apis");
    if (!groups) co_return groups.error();

    kube::Discovery discovery;
    discovery.minor_version = static_cast<int>(*minor_version);
    for (const std::string& each : group_versions(groups->body)) {
      const std::string path = (contains(each, "/") ? "/apis/" : "/api/") + each;
      const kube::ApiResult<kube::Response> listed = co_await fetch(path);
      if (listed) {
        add_resources(discovery.resources, each, listed->body);
      } else if (listed.error().code == 503 || listed.error().not_found()) {
        // An aggregated API whose server is down, or a group that has just been removed.
        executor_.log(fmt::format("leaving out {}: {}", each, listed.error().message));
      } else {
        co_return listed.error();
      }
    }
    co_return discovery;
  }

 private:
  Task<kube::ApiResult<kube::Response>> fetch(std::string path) { return exchange({.target = std::move(path)}, false); }

  Task<kube::ApiResult<kube::Response>> exchange(http::Request request, bool managed_fields) {
    const Result<http::Response> answer = co_await connection_.send(std::move(request));
    if (!answer) co_return kube::ApiError{.message = answer.error().message};
    kube::ApiResult<kube::Response> response = decode_response(*answer, managed_fields);
    if (response) log_new_warnings(response->warnings);
    co_return response;
  }

  void log_new_warnings(const std::vector<std::string>& warnings) {
    if (warned_.size() > kMostWarningsKept) warned_.clear();
    for (const std::string& warning : warnings) {
      if (warned_.insert(warning).second) executor_.log("warning: " + warning);
    }
  }

  /// Dropping a subscription only clears a flag, and a quiet watch would never notice.
  void close_unwanted_watches() {
    watches_.remove_if([](const ResumingWatch& watch) { return !watch.wanted(); });
    if (watches_.empty() || next_look_.active()) return;
    next_look_ = executor_.after(1s, Wait::Periodic, [this] { close_unwanted_watches(); });
  }

  Executor& executor_;
  std::string name_;
  ApiConnection connection_;
  std::list<ResumingWatch> watches_;
  std::set<std::string> warned_;
  Timer next_look_;
};

}  // namespace

Result<std::unique_ptr<kube::Client>> make_api_client(Reactor& reactor, Executor& executor, ApiAccess access,
                                                      std::string name) {
  std::shared_ptr<tls::Context> context;
  if (access.server.scheme == "https") {
    auto made = tls::Context::for_client(access.tls, access.server.host);
    if (!made) return Error{fmt::format("cannot speak TLS to {}: {}", access.server.host, made.error().message)};
    context = std::move(*made);
  }
  return std::make_unique<ApiClient>(reactor, executor, std::move(access), std::move(context), std::move(name));
}

}  // namespace fauxlet::wire
