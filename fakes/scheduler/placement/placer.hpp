#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/platform/releases.hpp"
#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/filters.hpp"
#include "fakes/scheduler/placement/decision.hpp"
#include "fakes/scheduler/placement/diagnosis.hpp"
#include "fakes/scheduler/placement/scores.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes::scheduler {

/// Applicants of one shape fit the same nodes.
std::string shape_of(const Applicant& applicant);

/// Chooses nodes. It leaves the cluster as it finds it.
class Placer {
 public:
  /// Up to this size every node is examined.
  static constexpr std::size_t kSmallCluster = 50;
  /// Beyond it, this many are, and then more until one fits and meets all of the pod's preferences.
  static constexpr std::size_t kSample = 8;

  Placer(Cluster& cluster, Random& random) : cluster_(cluster), random_(random) {}

  Result<Placement, Refusal> place(const Applicant& applicant, Time now);
  /// The refusal for a pod that no node need be asked about.
  Refusal rule_out(const Applicant& applicant, std::string_view reason, Time now);
  Refusal rule_out_for_volumes(const Applicant& applicant, std::string_view reason, Time now);

 private:
  using Nodes = std::vector<const NodeState*>;

  struct Survey {
    Nodes fitting;
    std::vector<DeviceChoice> devices;
    Diagnosis diagnosis;
    std::string error;
  };

  Result<Placement, Refusal> examine_nodes(const Applicant& applicant, Time now);
  std::optional<Nodes> shortlist(const Applicant& applicant, const Filters& filters) const;
  Survey survey(const Nodes& nodes, Filters& filters, const Scorer& scorer);
  Refusal refuse(const Applicant& applicant, const Filters& filters, const Diagnosis& diagnosis, Time now);
  void consider_preemption(Refusal& refusal, std::string_view about_claims, const Applicant& applicant,
                           const Nodes& crowded, Time now);
  std::size_t choose_best(const Survey& found, const Scorer& scorer);
  bool ranks_subrequests() const { return releases::kRanksSubrequests.in(cluster_.inventory().minor_version()); }
  Placement settle_on(const NodeState& node, const DeviceChoice& devices, const Applicant& applicant);

  Cluster& cluster_;
  Random& random_;
  Preemption preemption_{cluster_};
  std::size_t next_start_ = 0;
  /// By shape, while the cluster stays at `refusals_version_`.
  std::map<std::string, Refusal> refusals_;
  std::uint64_t refusals_version_ = 0;
};

}  // namespace fauxlet::fakes::scheduler
