#pragma once

#include <cstdint>

#include "fakes/apiserver/verbs/call.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"

// The call outlives each of these tasks.
namespace fauxlet::fakes::apiserver {

Answer get(Call& call);
Answer list(Call& call);
kube::ApiResult<> start_watch(Call& call, Subscription::Token token, const kube::WatchHandler& handler);
/// Tells a watcher that it has seen all up to this version.
kube::WatchEvent bookmark_event(const Served& served, std::uint64_t version);

Task<Answer> create(Call& call);
/// The rest of a creation, for an object that is decoded and defaulted; an apply or a PUT can lead here too.
Task<Answer> admit_and_create(Call& call, Revision draft);
/// PUT and every kind of PATCH.
Task<Answer> update(Call& call);
Task<Answer> remove(Call& call);
Task<Answer> remove_collection(Call& call);
/// The rest of a deletion that needs no admission. The request's body holds its options.
kube::ApiResult<> remove_unadmitted(Call& call, const Revision& marked);

Task<Answer> bind(Call& call);
Task<Answer> evict(Call& call);
Answer request_token(Call& call);
/// Answers a question about a user or their access.
Answer review(Call& call);

}  // namespace fauxlet::fakes::apiserver
