#include "src/controllers/module/nodes/node_reconciler.hpp"

#include <string>
#include <utility>

#include "src/controllers/module/claim_holders.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr const char* kByNode = "node";
constexpr int kNodesAtOnce = 16;
/// With a handful of Modules a pass is cheap, and follows each change at once.
constexpr Duration kShortestPause = 50ms;

}  // namespace

NodeReconciler::NodeReconciler(Context& context)
    : context_(context), queue_(context.executor, {"node", kNodesAtOnce, kRetryBackOff}, [this](kube::Key key) {
        return reconcile(std::move(key));
      }) {
  for (kube::Informer* of_nodes : {&context.nodes, &context.configs}) {
    of_nodes->on_change(
        [this](const kube::Object& before, const kube::Object& after) { add_soon((after ? after : before).key()); });
  }
  context.pods.add_index(kByNode, [](const kube::Pod& pod) { return std::vector{pod.node_name()}; });
  context.pods.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    add_soon({"", (after ? after : before).node_name()});
  });
  context.modules.on_change([this](const Module& before, const Module& after) {
    if (before.spec() != after.spec() || before.live() != after.live()) add_every_node();
  });
  context.images.on_change([this](const ImagesConfig& before, const ImagesConfig& after) {
    if (before.states() != after.states()) add_every_node();
  });
}

void NodeReconciler::add_soon(const kube::Key& node) {
  const Duration pause = context_.gathering_time();
  pause < kShortestPause ? queue_.add(node) : queue_.add_after(node, pause, Wait::Work);
}

void NodeReconciler::add_every_node() {
  for (const auto& [key, node] : context_.nodes.objects()) add_soon(key);
}

NodeFacts NodeReconciler::facts_with(kube::Object node, kube::Object config,
                                     const std::vector<kube::Object>& pods) const {
  NodeFacts facts{.node = std::move(node),
                  .config = std::move(config),
                  .pods = {pods.begin(), pods.end()},
                  .worker_image = context_.worker_image,
                  .now = context_.executor.now()};
  for (const auto& [key, object] : context_.modules.objects()) {
    if (object.deleting()) continue;
    facts.modules[key] = object;
    facts.images[key] = context_.images.get(key);
  }
  return facts;
}

Task<kube::Outcome> NodeReconciler::reconcile(kube::Key key) {
  const Plan from_cache = plan_node(
      facts_with(context_.nodes.get(key), context_.configs.get(key), context_.pods.indexed(kByNode, key.name)));
  if (from_cache.writes.empty()) co_return rest(from_cache);

  FreshReader reader(context_.api);
  const kube::Selection on_node{kModuleNameLabel, "spec.nodeName=" + key.name};
  const std::string everywhere;
  const std::vector<kube::Object> pods = co_await reader.list(kube::kPods, everywhere, on_node);
  kube::Object node;
  kube::Object config;
  if (!key.name.empty()) {
    node = co_await reader.get(kube::kNodes, key);
    config = co_await reader.get(kNodeConfigs, key);
  }
  if (reader.failure()) co_return *reader.failure();

  NodeFacts facts = facts_with(node, config, pods);
  Plan plan = plan_node(facts);
  if (plan.writes_to(kube::kNodes, kube::Verb::Patch)) {
    std::set<std::string> in_use = co_await drivers_in_use(reader, facts.pods);
    if (reader.failure()) co_return *reader.failure();
    // A Module may have been let go meanwhile.
    facts = facts_with(node, config, pods);
    facts.drivers_in_use = std::move(in_use);
    plan = plan_node(facts);
    if (plan.writes.empty()) co_return await_cache();
  }
  for (const auto& [name, live] : facts.modules) context_.being_placed.insert(name);
  const kube::Outcome outcome = co_await context_.carry_out(std::move(plan), node);
  for (const auto& [name, live] : facts.modules) context_.being_placed.erase(context_.being_placed.find(name));
  co_return outcome;
}

}  // namespace fauxlet::controllers::module
