#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/apiserver/catalog.hpp"
#include "fakes/apiserver/store/store.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/admission/plugin.hpp"

namespace fauxlet::fakes::apiserver {

/// Tokens exist only where there is an HTTP front, which sets these.
struct TokenService {
  /// For the spec of a TokenRequest.
  std::function<kube::ApiResult<std::string>(const kube::Key& account, const Json& spec)> issue;
  /// The status for the spec of a TokenReview.
  std::function<Json(const Json& spec)> review;
};

/// All that one server holds.
struct Backend {
  explicit Backend(Platform& runs_on) : platform(runs_on), catalog(runs_on.features()), store(runs_on) {}

  Platform& platform;
  Catalog catalog;
  Store store;
  std::vector<std::shared_ptr<admission::Plugin>> plugins;
  WebhookTransport webhook_transport;
  TokenService tokens;
  Settings settings;
  bool has_standing_objects = false;
};

}  // namespace fauxlet::fakes::apiserver
