#include "fakes/controllers/common/family.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "fakes/controllers/common/pacing.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kAdopted("controllers/orphan-adopted", "A workload adopted an object that it selects and nobody controls");
const Probe kReleased("controllers/child-released", "A workload let go of an object that it no longer selects");

bool is_adoptable(const Object& object) { return object && object.controller().is_null() && !object.deleting(); }

}  // namespace

kube::LabelSelector selector_of(const Object& owner) {
  const Json& selector = owner.spec()["selector"];
  return owner.kind() == "ReplicationController" ? kube::LabelSelector::from_labels(selector)
                                                 : kube::LabelSelector::from_json(selector);
}

Family::Family(Context& context, kube::WorkQueue& queue, const kube::Resource& owners, const kube::Resource& children,
               Duration shortest_pause)
    : executor_(context.executor),
      api_(context.api),
      queue_(queue),
      owners_(context.caches.of(owners)),
      children_(context.caches.of(children)),
      shortest_pause_(shortest_pause) {
  children_.add_index("orphans", [](const Object& child) {
    return is_adoptable(child) ? std::vector{child.ns()} : std::vector<std::string>();
  });
  owners_.on_change([this](const Object& before, const Object& after) {
    if (before.generation() != after.generation()) {
      queue_.add((after ? after : before).key());
      return;
    }
    const auto size = sizes_by_uid_.find(after.uid());
    wake(after.key(), size == sizes_by_uid_.end() ? 0 : size->second);
  });
  children_.on_change([this](const Object& before, const Object& after) { on_child(before, after); });
}

void Family::wake(const Key& owner, std::size_t size) {
  add_after_pause(queue_, owner, std::max(pause_for(size), shortest_pause_));
}

bool Family::has_orphans_for(const Object& owner) const {
  const kube::LabelSelector selector = selector_of(owner);
  return std::ranges::any_of(children_.indexed("orphans", owner.ns()),
                             [&](const Object& orphan) { return selector.matches(orphan.labels()); });
}

void Family::wake_controller_of(const Object& child, std::ptrdiff_t growth) {
  const Json& reference = child.controller();
  if (reference["kind"] != owners_.resource().kind) return;
  const auto size = sizes_by_uid_.try_emplace(reference["uid"].str()).first;
  size->second += growth;
  wake({child.ns(), reference["name"].str()}, size->second);
  if (size->second == 0) sizes_by_uid_.erase(size);
}

void Family::on_child(const Object& before, const Object& after) {
  const bool moved = before.controller() != after.controller();
  if (moved) wake_controller_of(before, -1);
  wake_controller_of(after, moved ? 1 : 0);
  if (!is_adoptable(after) || (before && !moved && before.labels() == after.labels())) return;
  for (const Object& owner : owners_.in_namespace(after.ns())) {
    if (selector_of(owner).matches(after.labels())) queue_.add(owner.key());
  }
}

Task<ApiResult<std::vector<Object>>> Family::gather(Object owner, Filter counts) {
  return gather_among(owner, children_.controlled_by(owner.uid()), counts);
}

Task<ApiResult<std::vector<Object>>> Family::gather_among(Object owner, std::vector<Object> controlled, Filter counts) {
  const kube::LabelSelector selector = selector_of(owner);

  const auto fits = [&](const Object& child) {
    return selector.matches(child.labels()) && (belongs_ == nullptr || belongs_(owner, child));
  };
  std::vector<Object> orphans = children_.indexed("orphans", owner.ns());
  std::erase_if(orphans, [&](const Object& orphan) { return owner.deleting() || !fits(orphan); });

  if (counts != nullptr) {
    std::erase_if(controlled, std::not_fn(counts));
    std::erase_if(orphans, std::not_fn(counts));
  }

  std::vector<Object> children;
  for (Object& child : controlled) {
    if (child.ns() != owner.ns()) continue;
    if (fits(child)) {
      children.push_back(std::move(child));
    } else if (!owner.deleting()) {
      const auto released = co_await release(owner, child);
      if (!released) co_return released.error();
    }
  }
  if (!orphans.empty()) {
    const auto adopted = co_await adopt(owner, std::move(orphans), children);
    if (!adopted) co_return adopted.error();
  }
  co_return children;
}

Task<ApiResult<>> Family::release(Object owner, Object child) {
  const Json others =
      filtered(child.metadata()["ownerReferences"], [&](const Json& other) { return other["uid"] != owner.uid(); });
  const auto released = co_await write_metadata(api_, children_.resource(), child, "ownerReferences", others);
  if (released) executor_.reach(kReleased);
  co_return unless_gone(released);
}

Task<ApiResult<>> Family::adopt(Object owner, std::vector<Object> orphans, std::vector<Object>& children) {
  // The orphans may be this owner's own, cut loose by a deletion that the cache does not show yet.
  const auto live = co_await read_live(api_, owners_.resource(), owner.key(), owner.uid());
  if (!live) co_return live.error();
  if (!*live || live->deleting()) {
    co_return kube::ApiError{
        .code = 409, .reason = "Conflict", .message = owner.key().str() + " has just been deleted"};
  }
  for (Object& orphan : orphans) {
    orphan.set_controller(owner);
    const Json references = orphan.metadata()["ownerReferences"];
    const auto adopted = co_await write_metadata(api_, children_.resource(), orphan, "ownerReferences", references);
    if (adopted) {
      executor_.reach(kAdopted);
      children.push_back(*adopted);
    } else if (!adopted.error().not_found()) {
      co_return adopted.error();
    }
  }
  co_return ApiResult<>();
}

}  // namespace fauxlet::fakes::controllers
