#pragma once

#include "fakes/apiserver/verbs/call.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"

// The call outlives each of these tasks.
namespace fauxlet::fakes::apiserver {

Answer get(Call& call);
Answer list(Call& call);
kube::ApiResult<> start_watch(Call& call, Subscription::Token token, const kube::WatchHandler& handler);

Task<Answer> create(Call& call);
/// The rest of a creation, for an object that is decoded and defaulted; an apply or a PUT can lead here too.
Task<Answer> admit_and_create(Call& call, Revision draft);
/// PUT and every kind of PATCH.
Task<Answer> update(Call& call);
Task<Answer> remove(Call& call);
Task<Answer> remove_collection(Call& call);

Task<Answer> bind(Call& call);
/// Answers a question about a user or their access.
Answer review(Call& call);

}  // namespace fauxlet::fakes::apiserver
