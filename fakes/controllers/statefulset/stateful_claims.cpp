#include "fakes/controllers/statefulset/stateful_claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/statefulset/stateful_plan.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

std::span<const Json> claim_templates(const Object& set) { return set.spec()["volumeClaimTemplates"].items(); }

Key stateful_claim_key(const Json& pattern, const kube::Pod& pod) {
  return {pod.ns(), pattern["metadata"]["name"].str() + "-" + pod.name()};
}

bool deletes_claims(const Object& set, std::string_view occasion) {
  return set.spec()["persistentVolumeClaimRetentionPolicy"][occasion] == "Delete";
}

bool refers_to(const Json& reference, const Object& owner) {
  return reference["kind"] == owner.kind() && reference["name"] == owner.name();
}

bool refers_to_namesake(const Object& claim, const Object& owner) {
  return std::ranges::any_of(claim.owners(), [&](const Json& reference) {
    return refers_to(reference, owner) && reference["uid"] != owner.uid();
  });
}

bool has_other_controller(const Object& claim, const Object& set, const kube::Pod& pod) {
  const Json& controller = claim.controller();
  return !controller.is_null() && !refers_to(controller, set) && !refers_to(controller, pod);
}

/// The claim with the owner that the policy calls for. One that a namesake of the set or pod owns is left to its fate.
Object with_retention(Object claim, const Object& set, const kube::Pod& pod) {
  const bool scaled_away =
      deletes_claims(set, "whenScaled") && !is_within_replicas(set, ordinal_of(set, pod).value_or(0));
  Object owner;
  if (scaled_away || deletes_claims(set, "whenDeleted")) owner = scaled_away ? pod : set;
  if (has_other_controller(claim, set, pod)) owner = Object();
  if (refers_to_namesake(claim, set) || refers_to_namesake(claim, pod)) return claim;

  const Json kept = filtered(claim.metadata()["ownerReferences"], [&](const Json& reference) {
    const bool right = owner && reference["uid"] == owner.uid() && reference["controller"].boolean();
    return right || (!refers_to(reference, set) && !refers_to(reference, pod));
  });
  if (kept.size() != claim.owners().size()) claim.edit().set_at({"metadata", "ownerReferences"}, kept);
  if (owner && !claim.controlled_by(owner)) claim.set_controller(owner);
  return claim;
}

}  // namespace

StatefulClaims::StatefulClaims(Context& context, kube::EventRecorder& events)
    : api_(context.api),
      features_(context.platform.features()),
      events_(events),
      claims_(context.caches.of(kube::kPersistentVolumeClaims)) {}

Object StatefulClaims::claim_for(const Json& pattern, const kube::Pod& pod) const {
  return claims_.get(stateful_claim_key(pattern, pod));
}

bool StatefulClaims::are_in_order(const Object& set, const kube::Pod& pod) const {
  return std::ranges::all_of(claim_templates(set), [&](const Json& pattern) {
    const Object claim = claim_for(pattern, pod);
    if (pod.phase() == "Pending" && (!claim || claim.deleting())) return false;
    return !claim || with_retention(claim, set, pod) == claim;
  });
}

bool StatefulClaims::await_collection(const Object& set, const kube::Pod& pod) const {
  return deletes_claims(set, "whenScaled") && std::ranges::any_of(claim_templates(set), [&](const Json& pattern) {
           return refers_to_namesake(claim_for(pattern, pod), pod);
         });
}

Task<Result<>> StatefulClaims::provide(Object set, kube::Pod pod) {
  for (const Json& pattern : claim_templates(set)) {
    const Object existing = claim_for(pattern, pod);
    if (existing.deleting()) co_return Error{"pvc " + existing.name() + " is being deleted"};
    if (existing) continue;
    Object claim = kube::claim_from_template(pattern, stateful_claim_key(pattern, pod));
    for (const auto& [key, value] : set.spec()["selector"]["matchLabels"].members()) claim.set_label(key, value.str());
    claim = with_retention(claim, set, pod);
    const auto created = co_await api_.create(kube::kPersistentVolumeClaims, claim);
    // The cache is behind, and may yet show a claim that is being deleted.
    if (created || !created.error().already_exists())
      record_stateful_action(events_, features_, set, "Create", pod, claim.name(), as_outcome(created));
    if (!created) co_return Error{"failed to create PVC " + claim.name() + ": " + created.error().message};
  }
  co_return Result<>();
}

Task<Result<>> StatefulClaims::apply_retention(Object set, kube::Pod pod) {
  for (const Json& pattern : claim_templates(set)) {
    const Object claim = claim_for(pattern, pod);
    if (!claim) continue;
    if (has_other_controller(claim, set, pod) &&
        (deletes_claims(set, "whenScaled") || deletes_claims(set, "whenDeleted"))) {
      events_.warning(set, "ConflictingController",
                      fmt::format("PersistentVolumeClaim {} has a conflicting OwnerReference that acts as a manging "
                                  "controller, the retention policy is ignored for this claim",
                                  claim.name()));
    }
    const Object wanted = with_retention(claim, set, pod);
    if (wanted == claim) continue;
    const auto written = co_await api_.update(kube::kPersistentVolumeClaims, wanted);
    if (!unless_gone(written)) co_return as_outcome(written);
  }
  co_return Result<>();
}

void record_stateful_action(kube::EventRecorder& events, const Features& features, const Object& set,
                            std::string_view verb, const kube::Pod& pod, std::string_view claim,
                            const Result<>& outcome) {
  std::string message = releases::kCapitalisesStatefulSetEvents.in(features) ? std::string(verb) : to_lower(verb);
  if (!claim.empty()) message += fmt::format(" Claim {}{}", claim, outcome ? "" : " for");
  message += fmt::format(" Pod {} in StatefulSet {} ", pod.name(), set.name());
  if (outcome) {
    events.normal(set, fmt::format("Successful{}", verb), message + (claim.empty() ? "successful" : "success"));
  } else {
    events.warning(set, fmt::format("Failed{}", verb), message + "failed error: " + outcome.error().message);
  }
}

}  // namespace fauxlet::fakes::controllers
