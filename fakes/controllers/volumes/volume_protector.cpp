#include "fakes/controllers/volumes/volume_protector.hpp"

#include <algorithm>
#include <set>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/volumes/claim_users.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// A pass lists a namespace's pods, so the more pods there are, the more deletions it waits for.
constexpr Duration kProtectorPausePerPod = 500us;

bool holds_claim(const kube::Pod& pod, const Object& claim) {
  if (pod.node_name().empty()) return false;
  const bool shut_down = pod.deleting() && pod.metadata()["deletionGracePeriodSeconds"] == 0;
  return std::ranges::any_of(pod.spec()["volumes"].items(), [&](const Json& entry) {
    return kube::claim_name_of(pod, entry) == claim.name() &&
           (!entry.has("ephemeral") || (!shut_down && claim.controlled_by(pod)));
  });
}

}  // namespace

VolumeProtector::VolumeProtector(Context& context)
    : Controller(context, "volume-protection-controller", 4),
      claims_(context.caches.of(kube::kPersistentVolumeClaims)),
      volumes_(context.caches.of(kube::kPersistentVolumes)),
      pods_(context.caches.of(kube::kPods)) {
  index_by_volume_claim(pods_);
  claims_.add_index("held", [](const Object& claim) {
    const bool held = claim.deleting() && claim.has_finalizer(kube::kClaimProtection);
    return held ? std::vector{claim.ns()} : std::vector<std::string>();
  });
  claims_.on_change([this](const Object&, const Object& after) {
    if (after.deleting()) {
      wake_namespace(after.ns());
    } else if (after && !after.has_finalizer(kube::kClaimProtection)) {
      queue.add(after.key());
    }
  });
  volumes_.on_change([this](const Object&, const Object& after) {
    if (after && after.deleting() == after.has_finalizer(kube::kVolumeProtection)) queue.add(after.key());
  });
  pods_.on_change([this](const Object& before, const Object& after) {
    if (after && !after.deleting()) return;
    for (const std::string& name : kube::volume_claims_of(before)) {
      if (claims_.get({before.ns(), name}).deleting()) wake_namespace(before.ns());
    }
  });
}

void VolumeProtector::wake_namespace(const std::string& ns) {
  queue.add_after({ns, ""}, std::min<Duration>(kProtectorPausePerPod * std::ssize(pods_.objects()), 1s), Wait::Work);
}

Task<Outcome> VolumeProtector::reconcile(Key key) {
  if (key.name.empty()) co_return co_await release_claims(key.ns);
  const kube::Informer& cache = key.ns.empty() ? volumes_ : claims_;
  const std::string_view finalizer = key.ns.empty() ? kube::kVolumeProtection : kube::kClaimProtection;
  Object object = cache.get(key);
  ApiResult<Object> written = object;
  if (object && !object.deleting() && object.add_finalizer(finalizer)) {
    written = co_await api.update(cache.resource(), object);
  } else if (key.ns.empty() && object.deleting() && object.status()["phase"] != "Bound") {
    written = co_await drop_finalizer(api, cache.resource(), object, finalizer);
  }
  co_return unless_gone(written);
}

Task<Outcome> VolumeProtector::release_claims(std::string ns) {
  std::vector<Object> unused = claims_.indexed("held", ns);
  std::erase_if(unused, [this](const Object& claim) {
    return std::ranges::any_of(users_of_claim(pods_, claim.key()),
                               [&](const kube::Pod& pod) { return holds_claim(pod, claim); });
  });
  if (unused.empty()) co_return Outcome::done();

  // The cache may lack a pod that has just been scheduled.
  const kube::Selection everything;
  const auto live = co_await api.list(kube::kPods, ns, everything);
  if (!live) co_return live;
  std::set<std::string> held;
  for (const Object& pod : live->items) {
    for (const std::string& name : kube::volume_claims_of(pod)) {
      if (holds_claim(pod, claims_.get({ns, name}))) held.insert(name);
    }
  }
  Outcome outcome;
  for (const Object& claim : unused) {
    if (held.contains(claim.name())) continue;
    const auto released = co_await drop_finalizer(api, kube::kPersistentVolumeClaims, claim, kube::kClaimProtection);
    if (!unless_gone(released)) outcome = released;
  }
  co_return outcome;
}

}  // namespace fauxlet::fakes::controllers
