#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "src/controllers/module/api.hpp"
#include "src/controllers/module/plan.hpp"

namespace fauxlet::controllers::module {

/// A DaemonSet's spec as the operator last sent it, and as the API server stored that, with its defaults.
struct AppliedSpec {
  Json sent;
  Json stored;
};

/// All that decides what is done about one Module.
struct ModuleFacts {
  kube::Key key;
  /// None if it is gone.
  Module module;
  std::vector<Module> other_modules;
  kube::Object its_namespace;
  ImagesConfig images;
  /// The Module's own, by their labels.
  std::vector<kube::Object> daemon_sets;
  std::vector<kube::Pod> pods;
  /// The whole cluster's.
  std::vector<kube::Object> device_classes;
  std::map<kube::Key, kube::Node> nodes;
  std::map<kube::Key, NodeConfig> configs;
  std::map<kube::Key, AppliedSpec> applied;
  /// A write for some node is under way that was planned while the Module was live.
  bool being_placed = false;
  bool dra_served = true;
  /// The UIDs of the DRA pods under which claims are held. Only a fresh read tells.
  std::set<std::string> drivers_in_use;
  std::string worker_image;
  Time now;

  bool runs(const Role& role) const { return module.live() && module.has_plugin(role) && (role != kDra || dra_served); }
};

/// What only a user can put right. Each is a Warning.
using Problems = std::vector<Notice>;

/// The next step for the Module and for all that it has but on its nodes.
Plan plan_module(const ModuleFacts& facts);

}  // namespace fauxlet::controllers::module
