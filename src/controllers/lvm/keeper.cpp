#include "src/controllers/lvm/keeper.hpp"

#include <set>
#include <utility>

#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::controllers::lvm {
namespace {

const Probe kDriftRepaired("lvm/drift-repaired", "The LVM operator undid a change to one of its objects");

/// `live` with the body of `content`, and with the labels and the owner of `wanted`.
kube::Object overwritten(const kube::Object& live, kube::Object content, const kube::Object& wanted) {
  Json& json = content.edit();
  json.set("metadata", live.metadata());
  json.erase("status");
  if (live.json().has("status")) json.set("status", live.status());
  if (!wanted.owners().empty()) json.set_at({"metadata", "ownerReferences"}, wanted.metadata()["ownerReferences"]);
  for (const auto& [key, value] : wanted.labels().members()) json.set_at({"metadata", "labels", key}, value);

  // `kubectl rollout restart` works by annotating the pods' template.
  const Json& annotations = live.spec().at({"template", "metadata", "annotations"});
  json.erase_at({"spec", "template", "metadata", "annotations"});
  if (!annotations.is_null()) json.set_at({"spec", "template", "metadata", "annotations"}, annotations);
  return content;
}

}  // namespace

Keeper::Keeper(Executor& executor, kube::Client& api, const kube::Resource& resource, const std::string& ns,
               kube::Selection selection)
    : executor_(executor), api_(api), cache_(executor, api, resource, ns, std::move(selection)) {
  cache_.on_change([this](const kube::Object& before, const kube::Object& after) {
    if (!after) written_.erase(before.key());
  });
}

Task<kube::ApiResult<std::vector<kube::Object>>> Keeper::keep(std::vector<kube::Object> wanted) {
  for (kube::Object& object : wanted) {
    kube::ApiResult<kube::Object> kept = co_await keep_one(object);
    if (!kept) co_return kept.error();
    object = *std::move(kept);
  }
  co_return wanted;
}

Task<kube::ApiResult<kube::Object>> Keeper::keep_one(kube::Object wanted) {
  const kube::Object live = cache_.get(wanted.key());
  if (live.deleting()) co_return live;
  if (const auto last = written_.find(wanted.key()); live && last != written_.end() && last->second.wanted == wanted) {
    if (overwritten(live, last->second.stored, wanted) == live) co_return live;
    if (live.generation() > last->second.stored.generation()) executor_.reach(kDriftRepaired);
  }

  const kube::Resource& resource = cache_.resource();
  auto write = live ? api_.update(resource, overwritten(live, wanted, wanted)) : api_.create(resource, wanted);
  kube::ApiResult<kube::Object> stored = co_await std::move(write);
  if (stored) written_[wanted.key()] = {wanted, *stored};
  co_return stored;
}

Task<kube::ApiResult<>> Keeper::prune(std::vector<kube::Object> wanted, Json labels) {
  std::set<kube::Key> spared;
  for (const kube::Object& object : wanted) spared.insert(object.key());
  const std::vector<kube::Object> present = cache_.all();
  for (const kube::Object& object : present) {
    if (spared.contains(object.key()) || object.deleting() || !kube::has_labels(object.labels(), labels)) continue;
    const kube::ApiResult<> removed = co_await api_.remove(cache_.resource(), object);
    if (!removed && !removed.error().not_found()) co_return removed;
  }
  co_return kube::ApiResult<>();
}

}  // namespace fauxlet::controllers::lvm
