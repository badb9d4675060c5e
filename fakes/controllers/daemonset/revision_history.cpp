#include "fakes/controllers/daemonset/revision_history.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "fakes/controllers/common/rollout.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/daemonset/daemon_pod.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// A patch that restores the present template.
Json revision_data(const Object& daemon_set) {
  Json pattern = daemon_set.spec()["template"];
  pattern.set("$patch", "replace");
  return Json::map({{"spec", Json::map({{"template", pattern}})}});
}

std::int64_t revision_number(const Object& revision) { return revision.json()["revision"].integer(); }

const std::string& revision_hash(const Object& object) { return object.labels()[kRevisionHashLabel].str(); }

}  // namespace

RevisionHistory::RevisionHistory(Context& context, kube::WorkQueue& queue)
    : api_(context.api),
      pods_(context.caches.of(kube::kPods)),
      revisions_(context, queue, kube::kDaemonSets, kube::kControllerRevisions) {}

Task<ApiResult<RevisionHistory::Revisions>> RevisionHistory::record(Object daemon_set) {
  auto all = co_await revisions_.gather(daemon_set);
  if (!all) co_return all.error();
  std::ranges::stable_sort(*all, {}, revision_number);

  const Json data = revision_data(daemon_set);
  Revisions revisions;
  ApiResult<Object> current = Object();
  for (const Object& revision : *all) {
    if (revision.json()["data"] == data) {
      current = revision;
    } else {
      revisions.old.push_back(revision);
    }
  }
  const std::int64_t number = revisions.old.empty() ? 1 : revision_number(revisions.old.back()) + 1;
  if (!*current) {
    current = co_await create(daemon_set, number);
  } else if (revision_number(*current) < number) {
    Object renumbered = *current;
    renumbered.edit().set("revision", number);
    current = co_await api_.update(kube::kControllerRevisions, renumbered);
  }
  if (!current) co_return current.error();
  revisions.current_hash = revision_hash(*current).empty() ? current->name() : revision_hash(*current);
  co_return revisions;
}

Task<ApiResult<Object>> RevisionHistory::create(Object daemon_set, std::int64_t number) {
  const std::string hash = template_hash(daemon_set);
  Object revision(kube::kControllerRevisions, {daemon_set.ns(), daemon_set.name() + "-" + hash});
  revision.edit().set_at({"metadata", "labels"}, daemon_set.spec()["template"]["metadata"]["labels"]);
  if (!daemon_set.annotations().empty()) revision.edit().set_at({"metadata", "annotations"}, daemon_set.annotations());
  revision.set_label(kRevisionHashLabel, hash);
  revision.set_controller(daemon_set);
  revision.edit().set("data", revision_data(daemon_set));
  revision.edit().set("revision", number);

  auto created = co_await api_.create(kube::kControllerRevisions, revision);
  if (created || !created.error().already_exists()) co_return created;
  auto existing = co_await api_.get(kube::kControllerRevisions, revision.key());
  if (!existing || existing->json()["data"] == revision.json()["data"]) co_return existing;
  const auto counted = co_await count_collision(api_, kube::kDaemonSets, daemon_set);
  co_return counted ? created : counted;
}

Task<ApiResult<>> RevisionHistory::prune(Object daemon_set, std::vector<Object> old) {
  std::int64_t excess = std::ssize(old) - daemon_set.spec()["revisionHistoryLimit"].integer(10);
  if (excess <= 0) co_return ApiResult<>();
  std::set<std::string> in_use;
  for (const Object& pod : pods_.controlled_by(daemon_set.uid())) in_use.insert(revision_hash(pod));
  for (const Object& revision : old) {
    if (in_use.contains(revision_hash(revision)) || excess-- <= 0) continue;
    const auto removed = co_await api_.remove(kube::kControllerRevisions, revision);
    if (!unless_gone(removed)) co_return removed;
  }
  co_return ApiResult<>();
}

}  // namespace fauxlet::fakes::controllers
