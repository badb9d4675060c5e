#pragma once

#include <cstdint>

#include "fakes/apiserver/backend.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/core/task.hpp"

namespace fauxlet::fakes::apiserver {

enum class WebhookKind : std::uint8_t { Mutating, Validating };

/// Cheap, so that a cluster without webhooks pays nothing for them.
bool has_webhooks(Backend& backend, WebhookKind kind);
/// Calls those that match, one by one in the order of their configurations' names.
Task<kube::ApiResult<>> call_webhooks(Backend& backend, WebhookKind kind, admission::Attributes& write);

}  // namespace fauxlet::fakes::apiserver
