#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::kube {

struct ObjectList {
  std::vector<Object> items;
  std::string resource_version;
};

struct DeleteOptions {
  std::optional<std::int64_t> grace_period_seconds;
  /// "Background", "Foreground" or "Orphan"; empty for the kind's default.
  std::string propagation;
  /// Preconditions, where not empty.
  std::string uid;
  std::string resource_version;

  Json to_json() const;
};

/// What an API server offers.
struct Discovery {
  /// 34 for Kubernetes 1.34.
  int minor_version = 0;
  /// The preferred version of every resource that can be listed, watched and deleted.
  std::vector<Resource> resources;
};

/// The seam for the Kubernetes API. An implementation provides `send`, `watch` and `discover`; the rest are
/// short ways to say `send`.
class Client {
 public:
  virtual ~Client() = default;

  virtual Task<ApiResult<Response>> send(Request request) = 0;
  /// Events come in order, each in a turn of the caller's executor, until the subscription is dropped or an
  /// Error event ends it. A refusal is such an event.
  virtual Subscription watch(Request request, WatchHandler handler) = 0;
  virtual Task<ApiResult<Discovery>> discover() = 0;
  /// A watch that needs no list before it, since the resource has never had an object. Only a simulated server can
  /// know that; otherwise the result is inactive.
  virtual Subscription watch_if_unused(const Resource& /*resource*/, const std::string& /*ns*/,
                                       const Selection& /*selection*/, const WatchHandler& /*handler*/) {
    return {};
  }

  Task<ApiResult<Object>> get(const Resource& resource, Key key);
  /// An empty `ns` lists all namespaces.
  Task<ApiResult<ObjectList>> list(const Resource& resource, std::string ns, Selection selection);
  Task<ApiResult<Object>> create(const Resource& resource, const Object& object);
  Task<ApiResult<Object>> update(const Resource& resource, const Object& object);
  Task<ApiResult<Object>> update_status(const Resource& resource, const Object& object);
  Task<ApiResult<Object>> patch(const Resource& resource, Key key, PatchType type, Json patch);
  Task<ApiResult<Object>> patch_status(const Resource& resource, Key key, PatchType type, Json patch);
  /// Server-side apply, forced, under the client's own name.
  Task<ApiResult<Object>> apply(const Resource& resource, const Object& object);
  Task<ApiResult<>> remove(const Resource& resource, Key key, const DeleteOptions& options);
  /// Deletes this very object, not a later namesake, with its dependents in the background.
  Task<ApiResult<>> remove(const Resource& resource, const Object& object);
};

}  // namespace fauxlet::kube
