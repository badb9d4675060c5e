#pragma once

#include <string>

#include "fakes/apiserver/backend.hpp"

namespace fauxlet::fakes::apiserver {

/// How a webhook is asked.
struct ReviewCall {
  /// For findings.
  std::string webhook;
  Json client_config;
  Duration timeout{};
  std::string api_version;
  std::string kind;
};

/// Sends the `request` of a review under a new UID, and gives the `response` that comes back in time.
Task<Result<Json>> send_review(Backend& backend, ReviewCall call, Json request);

}  // namespace fauxlet::fakes::apiserver
