#include "fakes/controllers/claims/pod_group_protector.hpp"

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::controllers {

PodGroupProtector::PodGroupProtector(Context& context, const kube::Resource& groups)
    : Controller(context, "podgroup-protection-controller", 1),
      pods_(context.caches.of(kube::kPods)),
      groups_(context.caches.of(groups)) {
  pods_.add_index("group", kube::pod_group_index);
  groups_.on_change([this](const Object&, const Object& after) {
    if (after.deleting()) queue.add(after.key());
  });
  pods_.on_change([this](const Object& before, const kube::Pod& after) {
    const Key group{before.ns(), kube::pod_group_name(before)};
    if ((!after || after.finished()) && groups_.get(group).deleting()) queue.add(group);
  });
}

Task<Outcome> PodGroupProtector::reconcile(Key key) {
  const Object group = groups_.get(key);
  const auto is_over = [](const kube::Pod& pod) { return pod.finished(); };
  if (!group.deleting() || !group.has_finalizer(kPodGroupFinalizer) ||
      !std::ranges::all_of(pods_.indexed("group", key.str()), is_over)) {
    co_return Outcome::done();
  }
  const auto released = co_await drop_finalizer(api, groups_.resource(), group, kPodGroupFinalizer);
  co_return unless_gone(released);
}

}  // namespace fauxlet::fakes::controllers
