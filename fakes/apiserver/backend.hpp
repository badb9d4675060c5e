#pragma once

#include <memory>
#include <vector>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/apiserver/catalog.hpp"
#include "fakes/apiserver/store/store.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/admission/plugin.hpp"

namespace fauxlet::fakes::apiserver {

/// All that one server holds.
struct Backend {
  explicit Backend(Platform& runs_on) : platform(runs_on), catalog(runs_on.features()), store(runs_on) {}

  Platform& platform;
  Catalog catalog;
  Store store;
  std::vector<std::shared_ptr<admission::Plugin>> plugins;
  WebhookTransport webhook_transport;
};

/// Stores the objects that every cluster starts with.
void bootstrap(Backend& backend);

}  // namespace fauxlet::fakes::apiserver
