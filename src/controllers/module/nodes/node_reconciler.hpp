#pragma once

#include <vector>

#include "src/controllers/module/context.hpp"
#include "src/controllers/module/nodes/node_plan.hpp"

namespace fauxlet::controllers::module {

/// The one writer of a node's NodeModulesConfig, labels and workers.
class NodeReconciler {
 public:
  explicit NodeReconciler(Context& context);
  void start() { queue_.start(); }

 private:
  Task<kube::Outcome> reconcile(kube::Key key);
  NodeFacts facts_with(kube::Object node, kube::Object config, const std::vector<kube::Object>& pods) const;
  void add_soon(const kube::Key& node);
  void add_every_node();

  Context& context_;
  kube::WorkQueue queue_;
};

}  // namespace fauxlet::controllers::module
