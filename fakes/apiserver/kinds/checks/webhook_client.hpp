#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

// What admission webhooks and conversion webhooks have in common.
namespace fauxlet::fakes::apiserver {

void check_webhook_client(const Part& client);
void check_review_versions(const Part& versions);

}  // namespace fauxlet::fakes::apiserver
