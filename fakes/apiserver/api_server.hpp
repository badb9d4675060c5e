#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/schema/schema.hpp"
#include "fakes/apiserver/settings.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver {

struct Backend;

/// Where a webhook is served: behind a Service, or else at a URL.
struct WebhookAddress {
  kube::Key service;
  int port = 443;
  std::string path;
  std::string url;
  /// PEM. Empty for the system's authorities.
  std::string ca_bundle;
  Duration timeout{};
};

/// Sends an AdmissionReview or a ConversionReview, and gives back the one that answers it. The server keeps the time
/// limit.
using WebhookTransport = std::function<Task<Result<Json>>(WebhookAddress, Json review)>;

/// Kubernetes's API server without HTTP. Its tasks run on the platform's executor, and only admission makes one wait.
class ApiServer {
 public:
  /// Starts with the system's namespaces, priority classes, Service and RBAC. Records these, and then every change,
  /// as ObjectWritten.
  explicit ApiServer(Platform& platform);
  ApiServer(const ApiServer&) = delete;
  ApiServer& operator=(const ApiServer&) = delete;
  ~ApiServer();

  /// Any verb but Watch. A creation may leave `key.name` empty.
  Task<kube::ApiResult<kube::Response>> handle(const kube::Request& request, const kube::User& user);
  /// While `token` is active, `handler` is called as each change is stored, and at once for past events or a refusal.
  /// It must not call the server. An Error event is the last; the server leaves the token as it is.
  /// The `body` of a list or a watch may hold the ListOptions that a request has no member for.
  void watch(const kube::Request& request, const kube::User& user, Subscription::Token token,
             kube::WatchHandler handler);
  kube::Discovery discovery() const;
  /// True for a built-in resource that has never had an object.
  bool is_unused(const kube::Resource& resource) const;
  /// For such a resource. The callback may start a watch, and is called only if the token is still active.
  void before_first_write(const kube::Resource& resource, Subscription::Token token, Callback callback);

  /// A simulation stores the default roles and their like only once they are needed. Call this before peeking at a
  /// resource that a user has asked about.
  void prepare_to_peek(const kube::Resource& resource) const;
  /// None if there is no such object. No conversion webhook is asked.
  kube::Object peek(const kube::Resource& resource, const kube::Key& key) const;
  /// Sorted by key.
  std::vector<kube::Object> peek_all(const kube::Resource& resource) const;

  /// Gives the object, if there is one, a new resource version and changes nothing else.
  void touch(const kube::Resource& resource, const kube::Key& key);
  /// The resource version at which the last so many changes of this resource had not yet been made.
  std::uint64_t version_before(const kube::Resource& resource, std::size_t changes) const;

  /// By any name that kubectl takes, in any case: "Pod", "pods", "po", "daemonsets.apps".
  std::optional<kube::Resource> find_resource(std::string_view name) const;
  std::optional<kube::Resource> find_resource(std::string_view api_version, std::string_view kind) const;

  /// Call it before the first request.
  void configure(Settings settings);
  /// Plugins run in the order in which they were added.
  void add_plugin(std::shared_ptr<admission::Plugin> plugin);
  /// Without one, every call to a webhook fails.
  void set_webhook_transport(WebhookTransport transport);

  /// For the HTTP front.
  Backend& backend() { return *backend_; }

 private:
  std::unique_ptr<Backend> backend_;
};

}  // namespace fauxlet::fakes::apiserver
