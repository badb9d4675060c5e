#include "fakes/controllers/claims/claim_provider.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>
#include <vector>

#include "fakes/controllers/claims/generated_claim.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::controllers {
namespace {

using EntryState = kube::PodClaim::State;

const Probe kReservedForBoundPod("controllers/claim-reserved-for-bound-pod",
                                 "An allocated claim was reserved for a pod that no scheduler had reserved it for");
const Probe kClaimRegenerated("controllers/claim-generated-again", "A pod's generated claim was lost and replaced");

constexpr std::size_t kMostConsumers = 256;

std::string claim_subject(const Key& key) { return "claim/" + key.str(); }
std::string template_subject(const Key& key) { return "template/" + key.str(); }

std::vector<std::string> subjects_of(const Object& object) {
  std::vector<std::string> subjects;
  for (const kube::PodClaim& entry : kube::Pod(object).claims()) {
    if (entry.state == EntryState::Named) subjects.push_back(claim_subject({object.ns(), entry.claim_name}));
    if (entry.state == EntryState::NotGenerated) {
      subjects.push_back(template_subject({object.ns(), entry.template_name}));
    }
  }
  return subjects;
}

bool may_use(const kube::Pod& pod, const kube::PodClaim& entry, const Object& claim) {
  return claim && (entry.template_name.empty() || kube::was_generated_for(claim, pod));
}

bool lacks_reservation(const kube::Pod& pod, const kube::ResourceClaim& claim) {
  return !pod.node_name().empty() && claim.allocated() && !kube::is_reserved_for(claim, pod) &&
         claim.consumers().size() < kMostConsumers;
}

void name_claim(Json& pod_status, const std::string& entry, const std::string& claim) {
  Json statuses = filtered(pod_status["resourceClaimStatuses"], [&](const Json& old) { return old["name"] != entry; });
  statuses.push(Json::map({{"name", entry}, {"resourceClaimName", claim}}));
  pod_status.set("resourceClaimStatuses", std::move(statuses));
}

}  // namespace

ClaimProvider::ClaimProvider(Context& context, const kube::Resource& owners)
    : Controller(context, "resource_claim", 50),
      pods_(context.caches.of(owners)),
      claims_(context.caches.of(kube::kResourceClaims)),
      templates_(context.caches.of(kube::kResourceClaimTemplates)) {
  pods_.add_index("claims", subjects_of);
  pods_.on_change([this](const Object&, const Object& after) {
    if (needs_work(after)) queue.add(after.key());
  });
  claims_.on_change([this](const kube::ResourceClaim& before, const kube::ResourceClaim& after) {
    const bool only_gained_consumers = before.allocated() && after.consumers().size() > before.consumers().size();
    if (!only_gained_consumers) consider_pods_waiting_for(claim_subject((after ? after : before).key()));
  });
  templates_.on_change([this](const Object& before, const Object& after) {
    if (!before) consider_pods_waiting_for(template_subject(after.key()));
  });

  const std::optional<kube::Resource> groups = pod_groups(context.platform.features());
  if (owners != kube::kPods || !groups || !context.platform.features().enabled(Gate::DRAWorkloadResourceClaims)) return;
  groups_ = &context.caches.of(*groups);
  pods_.add_index("group", kube::pod_group_index);
  groups_->on_change([this](const Object&, const Object& after) {
    for (const Object& pod : pods_.indexed("group", after.key().str())) {
      if (needs_work(pod)) queue.add(pod.key());
    }
  });
}

Object ClaimProvider::group_of(const kube::Pod& pod) const {
  return groups_ == nullptr ? Object() : groups_->get({pod.ns(), kube::pod_group_name(pod)});
}

void ClaimProvider::consider_pods_waiting_for(const std::string& subject) {
  for (const Object& pod : pods_.indexed("claims", subject)) {
    if (needs_work(pod)) queue.add(pod.key());
  }
}

// The entries are judged in order, and one that only the user can put right hides those after it.
bool ClaimProvider::needs_work(const kube::Pod& pod) const {
  if (!pod.spec().has("resourceClaims") || !pod.active()) return false;
  if (groups_ != nullptr && !kube::pod_group_name(pod).empty() && !group_of(pod)) return false;
  for (const kube::PodClaim& entry : pod.claims()) {
    if (entry.state == EntryState::NotGenerated) return true;
    if (entry.state == EntryState::NotNeeded) continue;
    const kube::ResourceClaim claim = claims_.get({pod.ns(), entry.claim_name});
    if (!claim) return !entry.template_name.empty();
    if (!may_use(pod, entry, claim)) return false;
    if (lacks_reservation(pod, claim)) return true;
  }
  return false;
}

Task<Outcome> ClaimProvider::reconcile(Key key) {
  const kube::Pod pod = pods_.get(key);
  if (!needs_work(pod)) co_return Outcome::done();
  const Outcome generated = co_await generate_claims(pod);
  if (generated.failure) co_return generated;
  co_return co_await reserve_claims(pod);
}

Task<Outcome> ClaimProvider::generate_claims(kube::Pod pod) {
  Json status = pod.status();
  const std::vector<kube::PodClaim> entries = pod.claims();
  for (const kube::PodClaim& entry : entries) {
    if (entry.template_name.empty() || entry.state == EntryState::NotNeeded) continue;
    if (const Object group = group_of(pod); kube::group_provides(group, pod, entry)) {
      const Json& made = group.status()["resourceClaimStatuses"].item_with("name", entry.entry)["resourceClaimName"];
      if (!made.empty() && made != entry.claim_name) name_claim(status, entry.entry, made.str());
      continue;
    }
    const auto name = co_await provide(pod, entry);
    if (!name) {
      events.warning(pod, "FailedResourceClaimCreation",
                     fmt::format("{}ResourceClaim {}: {}", pods_.resource().kind, entry.entry, name.error().message));
      co_return name;
    }
    if (*name != entry.claim_name) name_claim(status, entry.entry, *name);
  }
  const auto written = co_await write_status(api, pods_.resource(), pod, status);
  co_return unless_gone(written);
}

Task<Result<std::string>> ClaimProvider::provide(kube::Pod pod, kube::PodClaim entry) {
  if (entry.state == EntryState::Named) {
    const Key key{pod.ns(), entry.claim_name};
    if (may_use(pod, entry, claims_.get(key))) co_return entry.claim_name;
    // The cache of claims may be behind the pod's status.
    const auto live = co_await api.get(kube::kResourceClaims, key);
    if (live && may_use(pod, entry, *live)) co_return entry.claim_name;
    if (!live && !live.error().not_found()) co_return Error{live.error().message};
    executor.reach(kClaimRegenerated);
  }
  for (const Object& claim : claims_.controlled_by(pod.uid())) {
    if (is_generated_for(claim, pod, entry) && claim.name() != entry.claim_name) co_return claim.name();
  }
  co_return co_await create_claim(pod, entry);
}

Task<Result<std::string>> ClaimProvider::create_claim(kube::Pod pod, kube::PodClaim entry) {
  const Object claim_template = templates_.get({pod.ns(), entry.template_name});
  if (!claim_template) {
    co_return Error{fmt::format("resource claim template {0}: resourceclaimtemplate.resource.k8s.io {0} not found",
                                quote(entry.template_name))};
  }
  for (int attempt = 0;; ++attempt) {
    const kube::ResourceClaim wanted =
        generate_claim(pod, entry, claim_template, attempt, context.platform.features().minor_version());
    auto claim = co_await api.create(kube::kResourceClaims, wanted);
    if (claim) co_return claim->name();
    if (claim.error().already_exists()) claim = co_await api.get(kube::kResourceClaims, wanted.key());
    if (!claim) co_return Error{"create ResourceClaim : " + claim.error().message};
    if (is_generated_for(*claim, pod, entry)) co_return claim->name();
  }
}

Task<Outcome> ClaimProvider::reserve_claims(kube::Pod pod) {
  const std::vector<kube::PodClaim> entries = pod.claims();
  for (const kube::PodClaim& entry : entries) {
    if (entry.state == EntryState::NotNeeded) continue;
    kube::ResourceClaim claim = claims_.get({pod.ns(), entry.claim_name});
    if (!may_use(pod, entry, claim)) break;
    if (!lacks_reservation(pod, claim)) continue;
    if (const Object group = group_of(pod); kube::group_provides(group, pod, entry)) {
      kube::reserve_for_group(claim, group);
    } else {
      claim.reserve_for(pod);
    }
    const auto reserved = co_await api.update_status(kube::kResourceClaims, claim);
    if (!reserved) co_return reserved;
    executor.reach(kReservedForBoundPod);
  }
  co_return Outcome::done();
}

}  // namespace fauxlet::fakes::controllers
