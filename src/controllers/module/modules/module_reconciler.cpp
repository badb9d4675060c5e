#include "src/controllers/module/modules/module_reconciler.hpp"

#include <fmt/format.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "src/controllers/module/claim_holders.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr const char* kByModule = "module";
/// A pass looks at every node, so the changes that many nodes make together share one.
constexpr Duration kGatheringTime = 50ms;

template <class Kind>
std::map<kube::Key, Kind> by_key(const std::vector<kube::Object>& objects) {
  std::map<kube::Key, Kind> keyed;
  for (const kube::Object& object : objects) keyed.emplace_hint(keyed.end(), object.key(), object);
  return keyed;
}

void sort_out_modules(const std::vector<kube::Object>& all, ModuleFacts& facts) {
  facts.module = Module();
  facts.other_modules.clear();
  for (const kube::Object& each : all) {
    if (each.key() == facts.key) facts.module = each;
    if (each.key() != facts.key) facts.other_modules.emplace_back(each);
  }
}

bool matters_to_modules(const kube::Node& before, const kube::Node& after) {
  return before.labels() != after.labels() || before.spec() != after.spec() || before.ready() != after.ready() ||
         before.boot_id() != after.boot_id() || before.kernel_version() != after.kernel_version();
}

}  // namespace

ModuleReconciler::ModuleReconciler(Context& context)
    : context_(context), queue_(context.executor, {"module", 1, kRetryBackOff}, [this](kube::Key key) {
        return reconcile(std::move(key));
      }) {
  queue_.follow(context.modules);
  queue_.follow(context.images);
  context.modules.on_change([this](const Module& before, const Module& after) {
    if (before.spec() != after.spec() || before.health_port() != after.health_port()) add_every_module();
  });
  for (kube::Informer* labelled : {&context.pods, &context.daemon_sets}) {
    labelled->add_index(kByModule, [](const kube::Object& object) { return std::vector{module_of(object).str()}; });
    labelled->on_change(
        [this](const kube::Object& before, const kube::Object& after) { add_soon(module_of(after ? after : before)); });
  }
  context.nodes.on_change([this](const kube::Node& before, const kube::Node& after) {
    if (matters_to_modules(before, after)) add_every_module();
  });
  const auto on_any_change = [this](const kube::Object&, const kube::Object&) { add_every_module(); };
  context.configs.on_change(on_any_change);
  context.namespaces.on_change(on_any_change);
  if (context.device_classes == nullptr) return;
  context.device_classes->on_change([this](const kube::Object& /*before*/, const kube::Object& after) {
    add_every_module();
    // No garbage collector would remove the class of a Module that went while no operator ran.
    const kube::Key owner{after.labels()[kModuleNamespaceLabel].str(), after.labels()[kModuleNameLabel].str()};
    add_soon(owner);
  });
}

void ModuleReconciler::add_soon(const kube::Key& key) {
  if (!key.ns.empty() && !key.name.empty())
    queue_.add_after(key, std::max(kGatheringTime, context_.gathering_time()), Wait::Work);
}

void ModuleReconciler::add_every_module() {
  if (every_module_.active()) return;
  every_module_ = context_.executor.after(std::max(kGatheringTime, context_.gathering_time()), Wait::Work, [this] {
    for (const auto& [key, object] : context_.modules.objects()) queue_.add(key);
  });
}

ModuleFacts ModuleReconciler::cached_facts(const kube::Key& key) const {
  const std::vector<kube::Object> pods = context_.pods.indexed(kByModule, key.str());
  ModuleFacts facts{.key = key,
                    .its_namespace = context_.namespaces.get({"", key.ns}),
                    .images = context_.images.get(key),
                    .daemon_sets = context_.daemon_sets.indexed(kByModule, key.str()),
                    .pods = {pods.begin(), pods.end()},
                    .nodes = by_key<kube::Node>(context_.nodes.all()),
                    .configs = by_key<NodeConfig>(context_.configs.all()),
                    .applied = context_.applied,
                    .being_placed = context_.being_placed.contains(key),
                    .dra_served = context_.device_classes != nullptr,
                    .worker_image = context_.worker_image,
                    .now = context_.executor.now()};
  sort_out_modules(context_.modules.all(), facts);
  if (facts.dra_served) facts.device_classes = context_.device_classes->all();
  return facts;
}

Task<> ModuleReconciler::refresh(ModuleFacts& facts, FreshReader& reader) const {
  const kube::Selection its_own{fmt::format("{}={}", kModuleNameLabel, facts.key.name), ""};
  const kube::Key namespace_key{"", facts.key.ns};
  const std::vector<kube::Object> modules = co_await reader.all(kModules);
  sort_out_modules(modules, facts);
  facts.its_namespace = co_await reader.get(kube::kNamespaces, namespace_key);
  facts.images = co_await reader.get(kImagesConfigs, facts.key);
  facts.daemon_sets = co_await reader.list(kube::kDaemonSets, facts.key.ns, its_own);
  const std::vector<kube::Object> pods = co_await reader.list(kube::kPods, facts.key.ns, its_own);
  facts.pods.assign(pods.begin(), pods.end());
  if (facts.dra_served) facts.device_classes = co_await reader.all(kube::kDeviceClasses);

  // These lists are long, and only letting go of a Module cannot be put right later.
  if (facts.module.live()) co_return;
  const std::vector<kube::Object> configs = co_await reader.all(kNodeConfigs);
  const std::vector<kube::Object> nodes = co_await reader.all(kube::kNodes);
  facts.configs = by_key<NodeConfig>(configs);
  facts.nodes = by_key<kube::Node>(nodes);
}

Task<kube::Outcome> ModuleReconciler::reconcile(kube::Key key) {
  ModuleFacts facts = cached_facts(key);
  const Plan from_cache = plan_module(facts);
  if (from_cache.writes.empty()) co_return rest(from_cache);

  const bool was_live = facts.module.live();
  FreshReader reader(context_.api);
  co_await refresh(facts, reader);
  if (reader.failure()) co_return *reader.failure();
  // Nodes are planned from the cached Module, and would go on loading one that was let go too early.
  if (was_live != facts.module.live()) co_return await_cache();

  Plan plan = plan_module(facts);
  if (plan.writes_to(kube::kDaemonSets, kube::Verb::Delete)) {
    facts.drivers_in_use = co_await drivers_in_use(reader, facts.pods);
    if (reader.failure()) co_return *reader.failure();
    plan = plan_module(facts);
    if (plan.writes.empty()) co_return await_cache();
  }
  const kube::Outcome outcome = co_await context_.carry_out(std::move(plan), facts.module);
  co_return outcome;
}

}  // namespace fauxlet::controllers::module
