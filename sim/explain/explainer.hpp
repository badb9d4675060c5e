#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "fakes/scheduler/filters/extended_resources.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/plugin_pods.hpp"

namespace fauxlet::sim::explain {

class Scheduling;

/// Says why containers have or lack their devices. The answer follows from the evidence alone; the explainer only
/// remembers work that pods share.
class Explainer {
 public:
  /// The evidence must outlive it.
  explicit Explainer(const Evidence& evidence);
  ~Explainer();

  Explanation explain(const kube::Pod& pod);
  Overview explain_all();

 private:
  std::vector<Use> named_uses(const Subject& subject) const;
  std::vector<Use> extended_uses(const kube::Pod& pod) const;
  fakes::scheduler::ClassByResource resources_left_to_claims(const kube::Pod& pod) const;
  /// For the extended resources that no claim serves.
  void add_device_plugin_chains(const Subject& subject, std::vector<Chain>& chains);
  LinkStatus check_resource(const Subject& subject, const std::string& resource);
  Scheduling& scheduling();
  /// For each use.
  std::vector<std::optional<LinkStatus>> obstacles(const Subject& subject, const std::vector<Use>& uses);

  const Evidence& evidence_;
  /// Of the classes alone.
  fakes::scheduler::Inventory classes_;
  /// What some node advertises itself, for a device plugin.
  std::set<std::string, std::less<>> advertised_;
  /// Made for the first pod without a node.
  std::unique_ptr<Scheduling> scheduling_;
  PluginPods plugins_;
};

}  // namespace fauxlet::sim::explain
