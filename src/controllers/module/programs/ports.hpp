#pragma once

namespace fauxlet::controllers::module {

/// The operator's, as its Deployment declares them.
inline constexpr int kWebhookPort = 9443;
inline constexpr int kMetricsPort = 8080;

}  // namespace fauxlet::controllers::module
