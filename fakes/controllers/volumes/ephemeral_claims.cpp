#include "fakes/controllers/volumes/ephemeral_claims.hpp"

#include <algorithm>

#include "fakes/controllers/volumes/claim_users.hpp"

namespace fauxlet::fakes::controllers {

bool has_ephemeral_volume(const Object& pod) {
  return std::ranges::any_of(pod.spec()["volumes"].items(), [](const Json& entry) { return entry.has("ephemeral"); });
}

EphemeralClaims::EphemeralClaims(Context& context)
    : Controller(context, "ephemeral_volume", 5),
      claims_(context.caches.of(kube::kPersistentVolumeClaims)),
      pods_(context.caches.of(kube::kPods)) {
  index_by_volume_claim(pods_);
  pods_.on_change([this](const Object& before, const Object& after) {
    if (!before && has_ephemeral_volume(after)) queue.add(after.key());
  });
  claims_.on_change([this](const Object& before, const Object& after) {
    if (after) return;
    for (const kube::Pod& pod : users_of_claim(pods_, before.key())) queue.add(pod.key());
  });
}

Task<Outcome> EphemeralClaims::reconcile(Key key) {
  const Object pod = pods_.get(key);
  if (pod.deleting()) co_return Outcome::done();
  for (const Json& entry : pod.spec()["volumes"].items()) {
    if (!entry.has("ephemeral")) continue;
    const Result<> provided = co_await provide(pod, entry);
    if (provided) continue;
    events.warning(pod, "FailedBinding", "ephemeral volume " + entry["name"].str() + ": " + provided.error().message);
    co_return provided;
  }
  co_return Outcome::done();
}

Task<Result<>> EphemeralClaims::provide(Object pod, Json entry) {
  const Key key{pod.ns(), kube::claim_name_of(pod, entry)};
  if (const Object existing = claims_.get(key)) co_return kube::check_made_for(existing, pod);
  Object claim = kube::claim_from_template(entry["ephemeral"]["volumeClaimTemplate"], key);
  claim.set_controller(pod);
  const auto created = co_await api.create(kube::kPersistentVolumeClaims, claim);
  if (!created) co_return Error{"create PVC " + key.name + ": " + created.error().message};
  co_return Result<>();
}

}  // namespace fauxlet::fakes::controllers
