#include "fakes/controllers/claims/claim_releaser.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fauxlet/kube/pod.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kDeallocated("controllers/claim-deallocated", "A claim lost its last consumer and its devices were freed");

bool will_never_run(const kube::Pod& pod) { return pod.finished() || (pod.deleting() && pod.node_name().empty()); }

/// A PodGroup counts for as long as it exists.
bool may_run(const Object& user) { return user && (user.kind() == "PodGroup" || !will_never_run(user)); }

Object cached_user(const kube::Informer& cache, const Object& claim, const Json& reference) {
  const Object user = cache.get({claim.ns(), reference["name"].str()});
  return reference["uid"] == user.uid() ? user : Object();
}

bool is_pod_consumer(const Json& consumer) { return consumer["apiGroup"].empty() && consumer["resource"] == "pods"; }

std::vector<std::string> user_uids(const Object& claim) {
  std::vector<std::string> uids;
  for (const Json& consumer : claim.status()["reservedFor"].items()) uids.push_back(consumer["uid"].str());
  const std::string& owner = claim.controller()["uid"].str();
  if (!owner.empty() && std::ranges::find(uids, owner) == uids.end()) uids.push_back(owner);
  return uids;
}

}  // namespace

ClaimReleaser::ClaimReleaser(Context& context)
    : Controller(context, "resource_claim", 50),
      pods_(context.caches.of(kube::kPods)),
      claims_(context.caches.of(kube::kResourceClaims)) {
  claims_.add_index("users", user_uids);
  claims_.on_change([this](const Object&, const Object& after) {
    if (after && !is_surely_in_use(after)) queue.add(after.key());
  });
  const kube::Informer::Handler on_user = [this](const Object& before, const Object& after) {
    if (may_run(after)) return;
    for (const Object& claim : claims_.indexed("users", (after ? after : before).uid())) queue.add(claim.key());
  };
  pods_.on_change(on_user);
  const std::optional<kube::Resource> groups = pod_groups(context.platform.features());
  if (!groups || !context.platform.features().enabled(Gate::DRAWorkloadResourceClaims)) return;
  groups_ = &context.caches.of(*groups);
  groups_->on_change(on_user);
}

const kube::Informer* ClaimReleaser::cache_for(const Json& consumer) const {
  if (is_pod_consumer(consumer)) return &pods_;
  return kube::is_pod_group(consumer) ? groups_ : nullptr;
}

bool ClaimReleaser::is_surely_in_use(const kube::ResourceClaim& claim) const {
  return !claim.consumers().empty() && std::ranges::all_of(claim.consumers(), [&](const Json& consumer) {
    const kube::Informer* const cache = cache_for(consumer);
    return cache == nullptr || may_run(cached_user(*cache, claim, consumer));
  });
}

Task<Outcome> ClaimReleaser::reconcile(Key key) {
  const kube::ResourceClaim claim = claims_.get(key);
  if (!claim) co_return Outcome::done();
  const auto consumers = co_await remaining_consumers(claim);
  if (!consumers) co_return consumers;

  const bool abandoned = consumers->empty() && claim.deleting();
  if (abandoned || consumers->size() < claim.consumers().size()) {
    const auto released = co_await release(claim, *consumers);
    if (!released) co_return unless_gone(released);
  } else if (!consumers->empty() && !is_surely_in_use(claim)) {
    // A pod that the cache lacks may come and go without an event.
    co_return Outcome::again_after(10s, Wait::Retry);
  }

  const Object owner = cached_user(pods_, claim, claim.controller());
  if (!consumers->empty() || claim.deleting() || !owner || !will_never_run(owner)) co_return Outcome::done();
  const auto removed = co_await api.remove(kube::kResourceClaims, claim);
  co_return unless_gone(removed);
}

Task<ApiResult<Json>> ClaimReleaser::remaining_consumers(kube::ResourceClaim claim) {
  Json remaining = Json::list();
  for (const Json& consumer : claim.consumers()) {
    const kube::Informer* const cache = cache_for(consumer);
    if (cache != nullptr) {
      ApiResult<Object> user = cached_user(*cache, claim, consumer);
      if (!*user) {
        const Key key{claim.ns(), consumer["name"].str()};
        user = co_await read_live(api, cache->resource(), key, consumer["uid"].str());
      }
      if (!user) co_return user.error();
      if (!may_run(*user)) continue;
    }
    remaining.push(consumer);
  }
  co_return remaining;
}

Task<ApiResult<Object>> ClaimReleaser::release(kube::ResourceClaim claim, Json consumers) {
  // Only the scheduler's finalizer says that the allocation is Kubernetes's to undo.
  const bool deallocate = consumers.empty() && claim.has_finalizer(kube::kClaimFinalizer);
  Json status = claim.status();
  status.erase("reservedFor");
  if (!consumers.empty()) status.set("reservedFor", consumers);
  if (deallocate) {
    status.erase("allocation");
    status.erase("devices");
  }
  auto written = co_await write_status(api, kube::kResourceClaims, claim, status);
  if (!written || !deallocate) co_return written;
  if (claim.allocated()) executor.reach(kDeallocated);
  co_return co_await drop_finalizer(api, kube::kResourceClaims, *written, kube::kClaimFinalizer);
}

}  // namespace fauxlet::fakes::controllers
