#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/demand.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::sim::explain {

/// Nodes, by their places in a list.
using NodePlaces = std::vector<std::size_t>;

/// Sorts nodes into groups that a demand cannot tell apart, so that it is tried on one node of each. The work of
/// sorting is shared by all demands that read the same attributes, whatever values they ask for.
class NodeGroups {
 public:
  struct Sorting {
    const std::vector<NodePlaces>& groups;
    /// These have a value that the demand names, and so may differ from the rest of their groups.
    std::set<std::size_t> singled_out;
  };

  /// Both must outlive it, and not change once it has been asked.
  NodeGroups(const fakes::scheduler::Inventory& inventory, const std::vector<kube::Node>& nodes)
      : inventory_(inventory), nodes_(nodes) {}

  Sorting sort_for(const fakes::scheduler::Demand& demand);

 private:
  struct Reads {
    /// Attributes whose values count, and those that are only compared with values which few nodes have.
    std::set<std::string> values;
    std::set<std::string> types;
    /// Set for an expression that does not name what it reads.
    bool everything = false;

    auto operator<=>(const Reads&) const = default;
  };

  void add_reads(const std::string& expression, Reads& reads, std::set<std::size_t>& singled_out);
  /// `value` is spelt as `value_text` does.
  const NodePlaces& nodes_with(const std::string& attribute, const std::string& value);
  std::string signature_of(const kube::Node& node, const Reads& reads) const;

  const fakes::scheduler::Inventory& inventory_;
  const std::vector<kube::Node>& nodes_;
  std::map<Reads, std::vector<NodePlaces>> groups_;
  std::map<std::string, std::map<std::string, NodePlaces>> by_value_;
};

/// Finds the nodes that a pod may select by their labels, without looking at all of them.
class NodeLabels {
 public:
  explicit NodeLabels(const std::vector<kube::Node>& nodes);

  /// In order, all nodes that suit the pod's nodeSelector and affinity, and perhaps others.
  NodePlaces candidates_for(const Json& pod_spec) const;

 private:
  const NodePlaces& with(const std::string& key, const std::string& value) const;

  NodePlaces all_;
  std::map<std::pair<std::string, std::string>, NodePlaces> by_label_;
};

}  // namespace fauxlet::sim::explain
