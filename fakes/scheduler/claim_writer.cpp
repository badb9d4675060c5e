#include "fakes/scheduler/claim_writer.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "fakes/scheduler/live_read.hpp"
#include "fauxlet/core/probe.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr int kMaxClaimWrites = 8;

const Probe kClaimWriteRetried{"scheduler/claim-write-retried",
                               "A write to a claim conflicted or got no reply, and the claim was read again."};

Error in_the_meantime(const kube::Object& claim, std::string_view what) {
  return Error{fmt::format("claim {} got {} in the meantime", claim.key().str(), what)};
}

}  // namespace

ClaimWriter::ClaimWriter(const Features& features, Executor& executor, kube::Client& api, ClaimCache& cache)
    : stamps_allocations_(features.enabled(Gate::DRADeviceBindingConditions) &&
                          features.enabled(Gate::DRAResourceClaimDeviceStatus)),
      executor_(executor),
      api_(api),
      cache_(cache) {}

Task<Result<>> ClaimWriter::reserve(ClaimPlan plan, kube::Pod pod) {
  return edit_in_turn(plan.claim,
                      [this, plan, pod](kube::ResourceClaim& claim) { return edit_to_reserve(claim, plan, pod); });
}

Result<ClaimWriter::Step> ClaimWriter::edit_to_reserve(kube::ResourceClaim& claim, const ClaimPlan& plan,
                                                       const kube::Pod& pod) const {
  if (claim.reserved_for(pod.uid())) return Step();
  if (claim.deleting()) return in_the_meantime(claim, "deleted");
  // Another pod of a gang may have written the allocation that they share.
  const bool written =
      !kube::pod_group_name(pod).empty() && claim.allocation()["devices"] == plan.allocation["devices"];
  const Json& planned = plan.allocation.is_null() ? plan.claim.allocation() : plan.allocation;
  const bool allocating = !plan.allocation.is_null() && !written;
  if (allocating) {
    if (claim.allocated()) return in_the_meantime(claim, "allocated elsewhere");
    if (claim.add_finalizer(kube::kClaimFinalizer)) return Step{"add finalizer to"};
    claim.edit().set_at({"status", "allocation"}, plan.allocation);
  } else if (claim.allocation()["devices"] != planned["devices"] ||
             claim.allocation()["nodeSelector"] != planned["nodeSelector"]) {
    return in_the_meantime(claim, "deallocated");
  }
  if (!plan.group) {
    claim.reserve_for(pod);
  } else if (claim.reserved_for(plan.group.uid())) {
    return Step();
  } else {
    kube::reserve_for_group(claim, plan.group);
  }
  // An allocation is immutable, so only a new one can be stamped.
  if (allocating && stamps_allocations_) {
    claim.edit().set_at({"status", "allocation", "allocationTimestamp"}, format_time(executor_.now()));
  }
  return Step{allocating ? "add allocation and reservation to" : "add reservation to", true};
}

Task<Result<>> ClaimWriter::unreserve(kube::ResourceClaim claim, kube::Pod pod) {
  return edit_in_turn(std::move(claim), [uid = pod.uid()](kube::ResourceClaim& edited) -> Result<Step> {
    if (!edited.reserved_for(uid)) return Step();
    std::erase_if(edited.edit().edit_at({"status", "reservedFor"}).edit_items(),
                  [&](const Json& consumer) { return consumer["uid"] == uid; });
    return Step{"remove reservation from", true};
  });
}

Task<Result<>> ClaimWriter::deallocate(kube::ResourceClaim claim) {
  return edit_in_turn(claim, [read = claim.status()](kube::ResourceClaim& edited) -> Result<Step> {
    if (edited.status() != read) return Step();
    edited.edit().set("status", Json::map());
    return Step{"deallocate", true};
  });
}

Task<Result<kube::ResourceClaim>> ClaimWriter::create(kube::ResourceClaim claim) {
  const kube::ApiResult<kube::Object> reply = co_await api_.create(kube::kResourceClaims, claim);
  kube::ResourceClaim created = reply.value_or(kube::Object());
  if (!reply && outcome_unknown(reply.error())) {
    created = co_await read_live(executor_, api_, kube::kResourceClaims, claim.key());
  }
  if (!created) {
    co_return Error{
        fmt::format("create claim for extended resources {}: {}", claim.key().str(), reply.error().message)};
  }
  cache_.assume(created);
  co_return created;
}

Task<Result<>> ClaimWriter::discard(kube::ResourceClaim claim) {
  const Edit unprotect = [](kube::ResourceClaim& edited) -> Result<Step> {
    return edited.remove_finalizer(kube::kClaimFinalizer) ? Step{"remove finalizer from"} : Step();
  };
  const Result<> unprotected = co_await edit_in_turn(claim, unprotect);
  if (!unprotected) co_return unprotected;
  const kube::ApiResult<> removed = co_await api_.remove(kube::kResourceClaims, claim);
  if (!removed && !removed.error().not_found()) co_return Error{removed.error().message};
  co_return Result<>();
}

Task<Result<>> ClaimWriter::edit_in_turn(kube::ResourceClaim claim, Edit edit) {
  const kube::Key key = claim.key();
  Mutex& turn = turns_.try_emplace(key, executor_).first->second;
  co_await turn.lock();
  if (const kube::ResourceClaim newest = cache_.get(key); newest.uid() == claim.uid()) claim = newest;
  const Result<> outcome = co_await edit_until_done(claim, edit);
  turn.unlock();
  if (!turn.locked()) turns_.erase(key);
  co_return outcome;
}

Task<Result<>> ClaimWriter::edit_until_done(kube::ResourceClaim claim, Edit edit) {
  Error failure;
  for (int writes = 0;; ++writes) {
    kube::ResourceClaim edited = claim;
    const Result<Step> step = edit(edited);
    if (!step) co_return step.error();
    if (step->purpose.empty()) co_return Result<>();
    if (writes == kMaxClaimWrites) co_return failure;

    auto write = step->of_status ? api_.update_status(kube::kResourceClaims, edited)
                                 : api_.update(kube::kResourceClaims, edited);
    const kube::ApiResult<kube::Object> reply = co_await write;
    if (reply) {
      claim = *reply;
    } else {
      failure.message = fmt::format("{} claim {}: {}", step->purpose, claim.key().str(), reply.error().message);
      if (!reply.error().conflict() && !outcome_unknown(reply.error())) co_return failure;
      executor_.reach(kClaimWriteRetried);
      const kube::Object live = co_await read_live(executor_, api_, kube::kResourceClaims, claim.key());
      if (live.uid() != claim.uid()) co_return in_the_meantime(claim, "deleted");
      if (!reply.error().conflict() && live.resource_version() == claim.resource_version()) co_return failure;
      claim = live;
    }
    cache_.assume(claim);
  }
}

}  // namespace fauxlet::fakes::scheduler
