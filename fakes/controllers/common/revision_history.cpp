#include "fakes/controllers/common/revision_history.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "fakes/controllers/common/rollout.hpp"
#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// A patch that restores the present template.
Json revision_data(const Object& workload) {
  Json pattern = workload.spec()["template"];
  pattern.set("$patch", "replace");
  return Json::map({{"spec", Json::map({{"template", pattern}})}});
}

std::int64_t revision_number(const Object& revision) { return revision.json()["revision"].integer(); }

}  // namespace

RevisionHistory::RevisionHistory(Context& context, kube::WorkQueue& queue, const kube::Resource& owners,
                                 std::string_view hash_label)
    : api_(context.api),
      owners_(owners),
      hash_label_(hash_label),
      pods_(context.caches.of(kube::kPods)),
      revisions_(context, queue, owners, kube::kControllerRevisions) {}

Task<ApiResult<RevisionHistory::Revisions>> RevisionHistory::record(Object workload) {
  auto all = co_await revisions_.gather(workload);
  if (!all) co_return all.error();
  std::ranges::stable_sort(*all, {}, revision_number);

  const Json data = revision_data(workload);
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
    current = co_await create(workload, number);
  } else if (revision_number(*current) < number) {
    Object renumbered = *current;
    renumbered.edit().set("revision", number);
    current = co_await api_.update(kube::kControllerRevisions, renumbered);
  }
  if (!current) co_return current.error();
  revisions.current = *current;
  revisions.current_hash = current->labels().has(hash_label_) ? current->labels()[hash_label_].str() : current->name();
  co_return revisions;
}

Task<ApiResult<Object>> RevisionHistory::create(Object workload, std::int64_t number) {
  const std::string hash = template_hash(workload);
  Object revision(kube::kControllerRevisions, {workload.ns(), workload.name() + "-" + hash});
  revision.edit().set_at({"metadata", "labels"}, workload.spec()["template"]["metadata"]["labels"]);
  if (!workload.annotations().empty()) revision.edit().set_at({"metadata", "annotations"}, workload.annotations());
  revision.set_label(hash_label_, hash);
  revision.set_controller(workload);
  revision.edit().set("data", revision_data(workload));
  revision.edit().set("revision", number);

  auto created = co_await api_.create(kube::kControllerRevisions, revision);
  if (created || !created.error().already_exists()) co_return created;
  auto existing = co_await api_.get(kube::kControllerRevisions, revision.key());
  if (!existing || existing->json()["data"] == revision.json()["data"]) co_return existing;
  const auto counted = co_await count_collision(api_, owners_, workload);
  co_return counted ? created : counted;
}

Task<ApiResult<>> RevisionHistory::prune(Object workload, std::vector<Object> old) {
  std::int64_t excess = std::ssize(old) - workload.spec()["revisionHistoryLimit"].integer(10);
  if (excess <= 0) co_return ApiResult<>();
  std::set<std::string> in_use;
  for (const Object& pod : pods_.controlled_by(workload.uid())) in_use.insert(pod.labels()[kRevisionHashLabel].str());
  for (const Object& revision : old) {
    if (in_use.contains(revision.labels()[hash_label_].str()) || in_use.contains(revision.name()) || excess-- <= 0)
      continue;
    const auto removed = co_await api_.remove(kube::kControllerRevisions, revision);
    if (!unless_gone(removed)) co_return removed;
  }
  co_return ApiResult<>();
}

}  // namespace fauxlet::fakes::controllers
