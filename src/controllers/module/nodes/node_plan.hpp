#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "src/controllers/module/api.hpp"
#include "src/controllers/module/plan.hpp"

namespace fauxlet::controllers::module {

/// All that decides what is done about one node.
struct NodeFacts {
  /// None if it is gone, and for the pods that have no node yet.
  kube::Node node;
  NodeConfig config;
  /// Those of the operator's pods that are bound to it.
  std::vector<kube::Pod> pods;
  /// The live Modules.
  std::map<kube::Key, Module> modules;
  std::map<kube::Key, ImagesConfig> images;
  /// The UIDs of the DRA pods under which claims are held. Only a fresh read tells.
  std::set<std::string> drivers_in_use;
  std::string worker_image;
  Time now;
};

/// The next step for the node's config, its labels and its workers.
Plan plan_node(const NodeFacts& facts);

}  // namespace fauxlet::controllers::module
