#pragma once

#include <vector>

#include "src/controllers/module/nodes/node_plan.hpp"
#include "src/controllers/module/nodes/worker_pod.hpp"

namespace fauxlet::controllers::module {

/// How one Module stands on one node.
struct Placement {
  kube::Key key;
  kube::Node node;
  /// None if it is gone or being deleted.
  Module module;
  ImagesConfig images;
  /// From the spec and the status of the node's config.
  Entry wanted;
  Entry loaded;
  kube::Pod worker;
  std::vector<kube::Pod> plugins;
  /// Another pod on the node holds a claim of its DRA driver.
  bool driver_in_use = false;

  /// What `wanted` and `loaded` ought to be now.
  Entry next_wanted() const;
  Entry next_loaded() const;
  Job due_job() const;

  bool in_use() const { return wanted || loaded || worker; }
  /// An unload is due, or a worker may yet carry one out.
  bool unloading() const;
  bool up_to_date() const { return loaded.fulfils(wanted, node) && !unloading(); }
};

/// One for each live Module, and for each other that has left an entry or a pod on the node. Sorted by key.
std::vector<Placement> placements_of(const NodeFacts& facts);

}  // namespace fauxlet::controllers::module
