#include "fakes/controllers/namespaces/namespace_deleter.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kNamespaceHeld("controllers/namespace-held-by-finalizer",
                           "A terminating namespace had to wait for a finalizer of its content");

constexpr Duration kHeadStart = 5s;
constexpr Duration kLookAgain = 1s;

std::string tally(const std::map<std::string, int>& counts, std::string_view verb) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts)
    parts.push_back(fmt::format("{} {} {} resource instances", name, verb, count));
  return join(parts, ", ");
}

Json deletion_status(Json status, const NamespaceDeleter::Remains& remains, Time now) {
  const auto set = [&](std::string_view type, bool holds, std::string_view reason, std::string_view message) {
    kube::set_condition(status, make_condition(type, holds ? "True" : "False", reason, message), now);
  };
  set("NamespaceDeletionDiscoveryFailure", false, "ResourcesDiscovered", "All resources successfully discovered");
  set("NamespaceDeletionGroupVersionParsingFailure", false, "ParsedGroupVersions",
      "All legacy kube types successfully parsed");
  set("NamespaceDeletionContentFailure", false, "ContentDeleted",
      "All content successfully deleted, may be waiting on finalization");
  if (remains.resources.empty()) {
    set("NamespaceContentRemaining", false, "ContentRemoved", "All content successfully removed");
  } else {
    set("NamespaceContentRemaining", true, "SomeResourcesRemain",
        "Some resources are remaining: " + tally(remains.resources, "has"));
  }
  if (remains.finalizers.empty()) {
    set("NamespaceFinalizersRemaining", false, "ContentHasNoFinalizers", "All content-preserving finalizers finished");
  } else {
    set("NamespaceFinalizersRemaining", true, "SomeFinalizersRemain",
        "Some content in the namespace has finalizers remaining: " + tally(remains.finalizers, "in"));
  }
  return status;
}

}  // namespace

NamespaceDeleter::NamespaceDeleter(Context& context)
    : Controller(context, "namespace-controller", 10), namespaces_(context.caches.of(kube::kNamespaces)) {
  namespaces_.on_change([this](const Object& before, const Object& after) {
    if (!after) terminating_.erase(before.name());
    if (!after.deleting()) return;
    terminating_.try_emplace(after.name(), executor.now() + kHeadStart);
    queue.add_after(after.key(), kHeadStart, Wait::Deadline);
  });
  context.caches.follow_all([this](const kube::Resource& resource) -> kube::Informer::Handler {
    if (!resource.namespaced) return nullptr;
    return [this](const Object& before, const Object& after) {
      if (terminating_.empty() || before.metadata() == after.metadata()) return;
      const std::string& ns = (after ? after : before).ns();
      if (terminating_.contains(ns)) queue.add_after({"", ns}, kLookAgain, Wait::Deadline);
    };
  });
}

Task<Outcome> NamespaceDeleter::reconcile(Key key) {
  const Object cached = namespaces_.get(key);
  if (!cached.deleting()) co_return Outcome::done();
  const Duration early = terminating_.at(key.name) - executor.now();
  if (early > 0s) co_return Outcome::again_after(early, Wait::Deadline);

  // A namesake that the cache does not show yet must keep its content.
  const auto ns = co_await read_live(api, kube::kNamespaces, key, cached.uid());
  if (!ns || !ns->spec()["finalizers"].contains("kubernetes")) co_return ns;
  const auto remains = co_await empty_out(key.name);
  if (!remains) co_return remains;
  // As in Kubernetes, the conditions tell of nothing while pods are left.
  const Json status =
      deletion_status(ns->status(), remains->resources.contains("pods.") ? Remains() : *remains, executor.now());
  const auto written = co_await write_status(api, kube::kNamespaces, *ns, status);
  if (!written) co_return unless_gone(written);
  if (remains->resources.empty()) co_return co_await finalize(*written);
  if (!remains->finalizers.empty()) executor.reach(kNamespaceHeld);
  co_return Outcome::again_after(1min, Wait::Retry);
}

Task<ApiResult<NamespaceDeleter::Remains>> NamespaceDeleter::empty_out(std::string ns) {
  Remains remains;
  const auto pods = co_await delete_all(kube::kPods, ns, remains);
  if (!pods) co_return pods.error();
  if (!remains.resources.empty()) co_return remains;

  const auto discovery = co_await api.discover();
  if (!discovery) co_return discovery.error();
  std::vector<Task<ApiResult<>>> deletions;
  for (const kube::Resource& resource : discovery->resources) {
    if (resource.namespaced) deletions.push_back(delete_all(resource, ns, remains));
  }
  const auto rest = co_await all_of(executor, std::move(deletions));
  if (!rest) co_return rest.error();
  co_return remains;
}

Task<ApiResult<>> NamespaceDeleter::delete_all(kube::Resource resource, std::string ns, Remains& remains) {
  const kube::Selection everything;
  auto listed = co_await api.list(resource, ns, everything);
  if (!listed) co_return unless_gone(listed);
  std::vector<Task<ApiResult<>>> deletions;
  for (const Object& object : listed->items) {
    if (!object.deleting()) deletions.push_back(delete_one(resource, object));
  }
  if (!deletions.empty()) {
    const auto deleted = co_await all_of(executor, std::move(deletions));
    if (!deleted) co_return deleted;
    listed = co_await api.list(resource, ns, everything);
    if (!listed) co_return unless_gone(listed);
  }
  for (const Object& object : listed->items) {
    ++remains.resources[resource.plural + "." + resource.group];
    for (const Json& finalizer : object.metadata()["finalizers"].items()) ++remains.finalizers[finalizer.str()];
  }
  co_return ApiResult<>();
}

Task<ApiResult<>> NamespaceDeleter::delete_one(kube::Resource resource, Object object) {
  const auto removed = co_await api.remove(resource, object);
  co_return unless_gone(removed);
}

Task<ApiResult<>> NamespaceDeleter::finalize(Object ns) {
  const Json others = filtered(ns.spec()["finalizers"], [](const Json& name) { return name != "kubernetes"; });
  ns.edit().set_at({"spec", "finalizers"}, others);
  const kube::Request request{.verb = kube::Verb::Update,
                              .resource = kube::kNamespaces,
                              .key = ns.key(),
                              .subresource = "finalize",
                              .body = ns.json()};
  const auto finalized = co_await api.send(request);
  co_return unless_gone(finalized);
}

}  // namespace fauxlet::fakes::controllers
