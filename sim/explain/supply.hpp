#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "sim/explain/evidence.hpp"
#include "sim/explain/node_groups.hpp"
#include "sim/explain/shortage.hpp"

namespace fauxlet::sim::explain {

/// What the nodes can do for some claims, whichever pod has them.
struct Survey {
  /// Whether a node has the devices now, has them when nothing is held, or makes a selector fail.
  enum class Fit : std::uint8_t { None, Free, Held, Erring };

  /// Those of these nodes that fit so.
  NodePlaces among(const NodePlaces& places, Fit fit) const;
  NodePlaces all(Fit fit) const;

  /// For each of the supply's nodes; empty if none was looked at.
  std::vector<Fit> fits;
  /// Set if no node is free, or that cannot be known.
  std::optional<LinkStatus> shortage;
};

/// The devices of a cluster. Claims with equal specs are compared with them only once.
class Supply {
 public:
  /// Fills `live`, which like the evidence must outlive the supply.
  Supply(const Evidence& evidence, fakes::scheduler::Inventory& live);

  const std::vector<kube::Node>& nodes() const { return nodes_; }
  const Survey& survey(const std::vector<kube::ResourceClaim>& claims);
  // For nodes from the claims' survey.
  LinkStatus holders_on(const NodePlaces& held, const std::vector<kube::ResourceClaim>& claims) const;
  LinkStatus error_on(const kube::Node& erring, const std::vector<kube::ResourceClaim>& claims) const;

 private:
  void add_slices();
  std::optional<LinkStatus> missing_class(const std::vector<kube::ResourceClaim>& claims) const;
  Survey make_survey(const std::vector<kube::ResourceClaim>& claims);
  std::vector<kube::Node> nodes_at(std::span<const std::size_t> places) const;

  const Evidence& evidence_;
  fakes::scheduler::Inventory& live_;
  /// The same devices with nothing held.
  fakes::scheduler::Inventory idle_;
  /// With a stand-in for each that only a slice names.
  std::vector<kube::Node> nodes_;
  NodeGroups groups_;
  Holders holders_;
  std::map<std::string, Survey> surveys_;
};

/// A request's `exactly`, or each of its `firstAvailable`.
std::vector<Json> ways_to_meet(const Json& request);

}  // namespace fauxlet::sim::explain
