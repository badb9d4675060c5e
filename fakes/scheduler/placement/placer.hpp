#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/filters.hpp"
#include "fakes/scheduler/placement/diagnosis.hpp"
#include "fakes/scheduler/placement/scores.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

struct ClaimPlan {
  kube::ResourceClaim claim;
  /// Null if the claim is allocated already.
  Json allocation;
};

/// Where a pod goes, and with which devices.
struct Placement {
  std::string node;
  /// The claim for extended resources, if there is one, comes last and has no name yet.
  std::vector<ClaimPlan> claims;
  /// Null without such a claim.
  Json extended_mappings;
};

/// Applicants of one shape fit the same nodes.
std::string shape_of(const Applicant& applicant);

/// Chooses nodes. It changes nothing in the cluster.
class Placer {
 public:
  /// Up to this size every node is examined.
  static constexpr std::size_t kSmallCluster = 50;
  /// Beyond it, the search ends at this many nodes that fit and meet all of the pod's preferences.
  static constexpr std::size_t kSample = 8;

  Placer(Cluster& cluster, Random& random) : cluster_(cluster), random_(random) {}

  /// `siblings` is as for a Scorer.
  Result<Placement, Refusal> place(const Applicant& applicant, const Json& siblings, Time now);

 private:
  using Nodes = std::vector<const NodeState*>;

  struct Survey {
    Nodes fitting;
    std::vector<DeviceChoice> devices;
    Diagnosis diagnosis;
    std::string error;
  };

  Result<Placement, Refusal> examine_nodes(const Applicant& applicant, const Json& siblings, Time now);
  std::optional<Nodes> shortlist(const Applicant& applicant, const Filters& filters) const;
  Survey survey(const Nodes& nodes, const PodProfile& pod, Filters& filters, const Scorer& scorer);
  std::size_t choose_best(const Nodes& fitting, const Scorer& scorer);
  Placement settle_on(const NodeState& node, const DeviceChoice& devices, const Applicant& applicant);

  Cluster& cluster_;
  Random& random_;
  std::size_t next_start_ = 0;
  /// By shape, while the cluster stays at `refusals_version_`.
  std::map<std::string, Refusal> refusals_;
  std::uint64_t refusals_version_ = 0;
};

}  // namespace fauxlet::fakes::scheduler
