#include "fakes/controllers/garbage/garbage_collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kCollected("controllers/garbage-collected", "An object was deleted because its owners were gone");
const Probe kOrphaned("controllers/dependent-orphaned",
                      "A dependent was cut loose from an owner that is being deleted");

constexpr std::string_view kForeground = "foregroundDeletion";
constexpr std::string_view kOrphan = "orphan";

Key item_key(const kube::Resource& resource, const Object& object) {
  return {object.ns(), resource.qualified_name() + "/" + object.name()};
}

Key owner_key(const kube::Resource& resource, const Object& dependent, const Json& reference) {
  return {resource.namespaced ? dependent.ns() : "", reference["name"].str()};
}

const Json& references_of(const Object& object) { return object.metadata()["ownerReferences"]; }

bool waits_for_dependents(const Object& object) { return object.deleting() && object.has_finalizer(kForeground); }

}  // namespace

GarbageCollector::GarbageCollector(Context& context) : Controller(context, "garbage-collector-controller", 20) {
  context.caches.follow_all([this](const kube::Resource& resource) {
    for (const Key& item : std::exchange(unresolved_, {})) queue.add(item);
    return [this, &resource](const Object& before, const Object& after) { on_object(resource, before, after); };
  });
}

void GarbageCollector::on_object(const kube::Resource& resource, const Object& before, const Object& after) {
  if (references_of(before) != references_of(after)) {
    const Key item = item_key(resource, after ? after : before);
    unlink(item, before);
    link(item, after);
  }
  if (!after) wake_dependents(before.uid());
  if (!after.deleting()) return;
  if (waits_for_dependents(after) && !waits_for_dependents(before)) wake_dependents(after.uid());
  if (after.has_finalizer(kForeground) || after.has_finalizer(kOrphan)) queue.add(item_key(resource, after));
}

void GarbageCollector::unlink(const Key& item, const Object& object) {
  for (const Json& reference : object.owners()) {
    const auto found = dependents_by_owner_uid_.find(reference["uid"].str());
    if (found == dependents_by_owner_uid_.end()) continue;
    found->second.erase(item);
    if (found->second.empty()) dependents_by_owner_uid_.erase(found);
    const Object owner = cached_owner(object, reference);
    if (!waits_for_dependents(owner)) continue;
    queue.add(item_key(context.caches.find_kind(owner.api_version(), owner.kind())->resource(), owner));
  }
}

void GarbageCollector::link(const Key& item, const Object& object) {
  for (const Json& reference : object.owners()) {
    dependents_by_owner_uid_[reference["uid"].str()].insert(item);
    const Object owner = cached_owner(object, reference);
    if (!owner || owner.deleting()) queue.add(item);
    if (!owner) warn_of_foreign_owner(object, reference);
  }
}

void GarbageCollector::warn_of_foreign_owner(const Object& dependent, const Json& reference) {
  const kube::Informer* owners = context.caches.find_kind(reference["apiVersion"].str(), reference["kind"].str());
  if (owners == nullptr || !owners->resource().namespaced) return;
  for (const auto& [key, ns] : context.caches.of(kube::kNamespaces).objects()) {
    if (reference["uid"] != owners->get({key.name, reference["name"].str()}).uid()) continue;
    events.warning(dependent, "OwnerRefInvalidNamespace",
                   fmt::format("ownerRef [{}/{}, namespace: {}, name: {}, uid: {}] does not exist in namespace {}",
                               reference["apiVersion"].str(), reference["kind"].str(), dependent.ns(),
                               reference["name"].str(), reference["uid"].str(), quote(dependent.ns())));
  }
}

void GarbageCollector::wake_dependents(const std::string& owner_uid) {
  const auto found = dependents_by_owner_uid_.find(owner_uid);
  if (found == dependents_by_owner_uid_.end()) return;
  for (const Key& item : found->second) queue.add(item);
}

GarbageCollector::Item GarbageCollector::cached_item(const Key& item) const {
  const std::size_t slash = item.name.find('/');
  const kube::Informer* cache = context.caches.find(std::string_view(item.name).substr(0, slash));
  if (cache == nullptr) return {};
  return {cache->resource(), cache->get({item.ns, item.name.substr(slash + 1)})};
}

Object GarbageCollector::cached_owner(const Object& dependent, const Json& reference) const {
  const kube::Informer* owners = context.caches.find_kind(reference["apiVersion"].str(), reference["kind"].str());
  if (owners == nullptr) return {};
  const Object owner = owners->get(owner_key(owners->resource(), dependent, reference));
  return reference["uid"] == owner.uid() ? owner : Object();
}

template <class Predicate>
bool GarbageCollector::any_dependent(const Object& owner, Predicate holds) const {
  const auto found = dependents_by_owner_uid_.find(owner.uid());
  return found != dependents_by_owner_uid_.end() &&
         std::ranges::any_of(found->second, [&](const Key& item) { return holds(cached_item(item).object); });
}

Task<Outcome> GarbageCollector::reconcile(Key key) {
  const Item item = cached_item(key);
  const Object& object = item.object;
  if (object.deleting() && object.has_finalizer(kOrphan)) co_return co_await orphan_dependents(item);
  if (waits_for_dependents(object)) co_return co_await finish_foreground(item);
  if (object.deleting()) co_return Outcome::done();

  Json present = Json::list();
  bool an_owner_waits = false;
  for (const Json& reference : object.owners()) {
    const auto state = co_await owner_state(object, reference);
    if (!state) co_return state;
    if (*state == OwnerState::Unknown) {
      unresolved_.insert(key);
      co_return Outcome::done();
    }
    if (*state == OwnerState::Present) present.push(reference);
    if (*state == OwnerState::Waiting) an_owner_waits = true;
  }
  if (present.size() == object.owners().size()) co_return Outcome::done();
  if (present.empty()) co_return co_await collect(item, an_owner_waits);
  const auto trimmed = co_await write_metadata(api, item.resource, object, "ownerReferences", present);
  co_return unless_gone(trimmed);
}

// Only the API server can say that an owner is gone: its cache may be behind its dependent's.
Task<ApiResult<GarbageCollector::OwnerState>> GarbageCollector::owner_state(Object dependent, Json reference) {
  const kube::Informer* owners = context.caches.find_kind(reference["apiVersion"].str(), reference["kind"].str());
  if (owners == nullptr || (owners->resource().namespaced && dependent.ns().empty())) co_return OwnerState::Unknown;
  ApiResult<Object> owner = cached_owner(dependent, reference);
  if (!*owner) {
    const Key key = owner_key(owners->resource(), dependent, reference);
    owner = co_await read_live(api, owners->resource(), key, reference["uid"].str());
  }
  if (!owner) co_return owner.error();
  if (!*owner) co_return OwnerState::Gone;
  co_return waits_for_dependents(*owner) ? OwnerState::Waiting : OwnerState::Present;
}

Task<Outcome> GarbageCollector::collect(Item item, bool an_owner_waits) {
  const bool passes_it_on = an_owner_waits && dependents_by_owner_uid_.contains(item.object.uid());
  if (passes_it_on && any_dependent(item.object, waits_for_dependents)) {
    // Owners in a ring would wait for each other for ever.
    Json references = references_of(item.object);
    for (Json& reference : references.edit_items()) reference.set("blockOwnerDeletion", false);
    const auto unblocked = co_await write_metadata(api, item.resource, item.object, "ownerReferences", references);
    if (!unblocked) co_return unless_gone(unblocked);
    item.object = *unblocked;
  }

  // The version makes sure that the references just judged are still the object's.
  kube::DeleteOptions options{
      .propagation = "Background", .uid = item.object.uid(), .resource_version = item.object.resource_version()};
  if (item.object.has_finalizer(kOrphan)) options.propagation = "Orphan";
  if (passes_it_on || item.object.has_finalizer(kForeground)) options.propagation = "Foreground";
  const auto removed = co_await api.remove(item.resource, item.object.key(), options);
  if (removed) executor.reach(kCollected);
  co_return unless_gone(removed);
}

Task<Outcome> GarbageCollector::finish_foreground(Item owner) {
  const bool blocked = any_dependent(owner.object, [&](const Object& dependent) {
    return references_of(dependent).item_with("uid", owner.object.uid())["blockOwnerDeletion"].boolean();
  });
  if (blocked) co_return Outcome::done();
  if (!context.caches.all_synced()) co_return Error{"not every resource has been listed yet"};
  const auto finished = co_await drop_finalizer(api, owner.resource, owner.object, kForeground);
  co_return unless_gone(finished);
}

// A dependent that a cache missed would be deleted against the user's wish, so this lists them afresh.
Task<Outcome> GarbageCollector::orphan_dependents(Item owner) {
  std::vector<Task<ApiResult<>>> sweeps;
  for (const kube::Resource& resource : context.caches.resources()) {
    if (resource.namespaced || !owner.resource.namespaced) sweeps.push_back(orphan_all(resource, owner.object));
  }
  const auto swept = co_await all_of(executor, std::move(sweeps));
  if (!swept) co_return swept;
  const auto finished = co_await drop_finalizer(api, owner.resource, owner.object, kOrphan);
  co_return unless_gone(finished);
}

Task<ApiResult<>> GarbageCollector::orphan_all(kube::Resource resource, Object owner) {
  const kube::Selection everything;
  const auto listed = co_await api.list(resource, owner.ns(), everything);
  if (!listed) co_return unless_gone(listed);
  for (const Object& object : listed->items) {
    const Json others = filtered(references_of(object), [&](const Json& other) { return other["uid"] != owner.uid(); });
    if (others.size() == object.owners().size()) continue;
    const auto orphaned = co_await write_metadata(api, resource, object, "ownerReferences", others);
    if (!unless_gone(orphaned)) co_return orphaned.error();
    executor.reach(kOrphaned);
  }
  co_return ApiResult<>();
}

}  // namespace fauxlet::fakes::controllers
